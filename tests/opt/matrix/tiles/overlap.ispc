// The element-wise work on one block is done eight rows at a time between the products of the next.
// RUN: %weft %s --target=avx512spr-x16 --emit-llvm-text -o - | FileCheck %s
// RUN: %weft %s --target=avx512spr-x16 -g --verify-each -o %t.o
// RUN: %weft %s --target=avx512spr-x16 -DWATCHES --emit-llvm-text -o - | FileCheck %s --check-prefix=WATCHES
#include <matrix.isph>

uniform uint8 x[1 << 20];
uniform int8 w[1 << 20];
uniform int out[512 * 32];

// CHECK-LABEL:   define {{.*}} @layer(
// CHECK-COUNT-4:   @llvm.x86.tdpbusd
// CHECK-NOT:       br
// CHECK:           add {{.*}}, 8{{$}}
// CHECK-NOT:       br
// CHECK:           call void @weft.matrix.epilogue
// CHECK:           call void @weft.matrix.epilogue
// CHECK-COUNT-4:   @llvm.x86.tilestored64
// CHECK-NOT:       @llvm.smax
// CHECK-LABEL:   define {{.*}} @weft.matrix.epilogue(
// CHECK:           @llvm.smax

// WATCHES-NOT: weft.matrix.epilogue
__attribute__((external_only))
export void layer(uniform int k) {
    for (uniform int row = 0; row < 512; row += 32) {
        matrix<int32, 32, 32, matrix_acc> sum;
        matrix_fill(sum, 0);
        for (uniform int depth = 0; depth < k; depth += 64) {
            matrix<uint8, 32, 64, matrix_a> left;
            matrix<int8, 64, 32, matrix_b> right;
            matrix_load(left, x + row * k + depth, k);
            matrix_load(right, w + depth * 32, 32 * 4, matrix_packed);
            matrix_mad(sum, left, right);
        }
        matrix_store(max(sum, 0), out + row * 32, 32);
#ifdef WATCHES
        k = out[row * 32];
#endif
    }
}
