// RUN: %weft %s --target=avx512gnr-x16 --amx=native --emit-asm -o - | FileCheck %s --check-prefixes=TILES,FP16
// RUN: %weft %s --target=avx512spr-x16 --emit-asm -o - | FileCheck %s --check-prefix=TILES --implicit-check-not=tdpfp16ps
// RUN: %weft %s --target=avx512gnr-x16 --amx=vector --emit-asm -o - | FileCheck %s --check-prefix=VECTOR --implicit-check-not=%%tmm
// RUN: not %weft %s --target=avx512spr-x16 --amx=native -o %t.o 2>&1 | FileCheck %s --check-prefix=SPR
// RUN: not %weft %s --target=avx2-i32x8 --amx=native -o %t.o 2>&1 | FileCheck %s --check-prefix=AVX2
#include <amx.isph>

export void products() {
    // TILES: tdpbusd %tmm2, %tmm1, %tmm0
    // VECTOR: vpdpbusd
    // AVX2: :[[@LINE+1]]:5: error: 'amx_dpbusd' needs amx-int8, which target 'avx2-i32x8' does not have
    amx_dpbusd(0, 1, 2);
    // FP16-NEXT: tdpfp16ps %tmm2, %tmm1, %tmm3
    // SPR-NOT: error
    // SPR: :[[@LINE+1]]:5: error: 'amx_dpfp16ps' needs amx-fp16, which target 'avx512spr-x16' does not have
    amx_dpfp16ps(3, 1, 2);
}
