// An operand that a loop leaves alone is widened once, before the loop.
// RUN: %weft %s --target=avx2-i32x8 --emit-asm -o - | FileCheck %s
#include <matrix.isph>

// CHECK:     vcvtph2ps
// CHECK:     vcvtph2ps
// CHECK:     =>This Loop Header: Depth=1
// CHECK-NOT: vcvtph2ps
// CHECK:     vfmadd
__attribute__((external_only))
export void multiply(const uniform float16 a[], const uniform float16 b[], uniform float out[], uniform int count) {
    matrix<float16, 32, 32, matrix_a> left;
    matrix<float16, 32, 32, matrix_b> right;
    matrix_load(left, a, 32);
    matrix_load(right, b, 64, matrix_packed);
    for (uniform int block = 0; block < count; ++block, out += 32 * 32) {
        matrix<float, 32, 32, matrix_acc> sum;
        matrix_load(sum, out, 32);
        matrix_mad(sum, left, right);
        matrix_store(sum, out, 32);
    }
}
