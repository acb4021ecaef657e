// With AVX-512 IFMA and only 256-bit registers, LLVM 22 crashes on this product.
// RUN: %weft %s --target=avx512icl-x8 --emit-asm -o - | FileCheck %s --implicit-check-not=zmm
// RUN: %weft %s --target=avx10.2nvl-x8 --emit-asm -o - | FileCheck %s --implicit-check-not=zmm
// RUN: %weft %s --target=avx512icl-x16 --opt=disable-zmm --emit-asm -o - | FileCheck %s --implicit-check-not=zmm

// CHECK: product:
// CHECK: {{vpmul|vpmadd52}}
export void product(const uniform uint32 in_values[], uniform uint32 out_values[]) {
    out_values[programIndex] = (uint32)(((uint64)(in_values[programIndex] & 14) * 4311810305ull) >> 1);
}
