// Under -g the routine of a product belongs to the line of its matrix_mad, so a profile charges its time there.
// RUN: %weft %s -g --target=avx2-i32x8 -o %t.o && llvm-objdump -dl %t.o | FileCheck %s
#include <matrix.isph>

export void multiply(const uniform float a[], const uniform float b[], uniform float c[], uniform int k) {
    matrix<float, 32, 32, matrix_acc> sum;
    matrix_fill(sum, 0);
    for (uniform int depth = 0; depth < k; depth += 16) {
        matrix<float, 32, 16, matrix_a> left;
        matrix<float, 16, 32, matrix_b> right;
        matrix_load(left, a + depth, k);
        matrix_load(right, b + depth * 32, 32);
        // CHECK:      <weft.matrix.product.f32.32x32.lines.[[@LINE+4]]>:
        // CHECK-NEXT: weft.matrix.product
        // CHECK-NEXT: lines.ispc:[[@LINE+2]]
        // CHECK:      vfmadd
        matrix_mad(sum, left, right);
    }
    matrix_store(sum, c, 32);
}
