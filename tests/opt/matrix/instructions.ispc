// What the usual loop and epilogue become on each kind of target.
// RUN: %weft --emit-asm %s -o - --target=avx512icl-x16 | FileCheck %s --check-prefixes=CHECK,VNNI --implicit-check-not=gather
// RUN: %weft --emit-asm %s -o - --target=avx2-i32x8 | FileCheck %s --check-prefixes=CHECK,AVX2 --implicit-check-not=gather
#include <matrix.isph>

// The operands are read in place, and the bias is one vector load.
// CHECK-LABEL: {{^}}linear
// CHECK-NOT:     weft.matrix.load
// VNNI:          call{{.*}}weft.matrix.product.u8s8.32x32
// AVX2:          call{{.*}}weft.matrix.test.u8s8.32x32
// CHECK-NOT:     weft.matrix.load
// With VNNI the last products and the epilogue are in the function itself.
// VNNI:          vpdpbusd
// CHECK:         vpmaxsd
export void linear(const uniform uint8 x[], const uniform int8 w[], const uniform int bias[], uniform int out[],
                   uniform int n, uniform int k, uniform int col) {
    matrix<int32, 32, 32, matrix_acc> c;
    matrix_fill(c, 0);
    for (uniform int depth = 0; depth < k; depth += 64) {
        matrix<uint8, 32, 64, matrix_a> a;
        matrix<int8, 64, 32, matrix_b> b;
        matrix_load(a, x + depth, k);
        matrix_load(b, w + depth * n + col * 4, n * 4, matrix_packed);
        matrix_mad(c, a, b);
    }
    for (uniform int i = 0; i < matrix_length(c); ++i)
        matrix_set(c, i, max(matrix_get(c, i) + bias[col + matrix_col(c, i)], 0));
    matrix_store(c, out + col, n);
}

// Without vdpbf16ps, bfloat16 is multiplied as floats.
// CHECK-LABEL: {{^}}halves
// CHECK-NOT:     weft.matrix
// CHECK:         vfmadd
export void halves(const uniform bfloat16 x[], const uniform bfloat16 w[], uniform float out[]) {
    matrix<bfloat16, 32, 32, matrix_a> a;
    matrix<bfloat16, 32, 32, matrix_b> b;
    matrix<float, 32, 32, matrix_acc> c;
    matrix_fill(c, 0);
    matrix_load(a, x, 32);
    matrix_load(b, w, 64, matrix_packed);
    matrix_mad(c, a, b);
    matrix_store(c, out, 32);
}

// The innermost loop keeps its sums in registers.
// CHECK-LABEL: {{^weft.matrix.(product.u8s8|slice.i16).32x32}}:
// CHECK:         This Inner Loop Header
// CHECK-NOT:     (%rsp)
// VNNI-COUNT-16: vpdpbusd %zmm
// AVX2-COUNT-8:  vpmaddwd %ymm
// CHECK-NOT:     (%rsp)
// CHECK:         jne
