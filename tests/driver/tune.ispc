// The row of the CPU model decides between the gather instruction and scalar loads.
// RUN: %weft %s --woff --target=avx2 --emit-asm -o - | FileCheck %s --check-prefix=GATHER
// RUN: %weft %s --woff --target=avx2 --tune=zen3 --emit-asm -o - | FileCheck %s --check-prefix=SCALAR
// RUN: %weft %s --woff --target=avx2 --tune=znver2 --emit-asm -o - | FileCheck %s --check-prefix=SCALAR
// RUN: %weft %s --woff --target=avx2 --cpu=znver3 --emit-asm -o - | FileCheck %s --check-prefix=SCALAR
// RUN: %weft %s --woff --target=avx2 --cpu=znver3 --tune=spr --emit-asm -o - | FileCheck %s --check-prefix=GATHER
// RUN: %weft %s --woff --target=avx2 --tune=host -o %t.o
// RUN: %weft %s --woff --target=sse4,avx2 --tune=zen3 --emit-asm -o %t.s
// RUN: FileCheck %s --check-prefix=SCALAR < %t_avx2.s
// RUN: not %weft %s --target=avx2 --tune=zen9 -o %t.o 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// GATHER: vgatherdps
// SCALAR-NOT: vgather
// SCALAR: vinsertps
// UNKNOWN: error: cannot tune for 'zen9'; name a processor, 'host', or one of generic, skylake, icelake, sapphirerapids, zen3, zen4, zen5
export void pick(uniform float out[], const uniform float table[], const uniform int index[]) {
    out[programIndex] = table[index[programIndex]];
}
