// RUN: %weft --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s
// RUN: %weft --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CHECK-LOOPS
#include <matrix.isph>

typedef matrix<int32, 16, 16, matrix_acc> Sum;
typedef matrix<uint8, 16, 64, matrix_a> Left;
typedef matrix<int8, 64, 16, matrix_b> Right;

static inline void addByValue(Sum &c, Left a, Right b) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: this product runs with the others of its loop; its 'matrix_a' is read in place, and its 'matrix_b' is reordered as it is loaded
    matrix_mad(c, a, b);
}

export void multiply(uniform uint8 x[], const uniform int8 w[], uniform int out[], uniform int k) {
    Sum c;
    Left a;
    Right b;
    matrix_fill(c, 0);
    for (uniform int depth = 0; depth < k; depth += 64) {
        matrix_load(a, x + depth, k);
        matrix_load(b, w + depth * 16, 16);
        addByValue(c, a, b);
    }
    matrix_load(b, w, 64, matrix_packed);
    for (uniform int iteration = 0; iteration < k; ++iteration) {
        matrix_load(a, x, k);
        // CHECK: :[[@LINE+1]]:{{.*}} remark: this product runs with the others of its loop; its 'matrix_a' is copied because its memory may change, and its 'matrix_b' is read from its variable
        matrix_mad(c, a, b);
        x[iteration] = 0;
    }
    // CHECK: :[[@LINE+1]]:{{.*}} remark: this product runs on its own
    matrix_mad(c, a, b);
    matrix_store(c, out, 16);
}

export void multiplyArrays(const uniform uint8 x[], const uniform int8 w[], uniform int out[], uniform int k) {
    Sum c[2][2];
    for (uniform int i = 0; i < 4; ++i) matrix_fill(c[i / 2][i % 2], 0);
    for (uniform int depth = 0; depth < k; depth += 64) {
        Left a[2];
        Right b[2];
        for (uniform int i = 0; i < 2; ++i) {
            matrix_load(a[i], x + i * 16 * k + depth, k);
            matrix_load(b[i], w + depth * 32 + i * 64, 128, matrix_packed);
        }
        for (uniform int i = 0; i < 2; ++i)
            for (uniform int j = 0; j < 2; ++j)
                // CHECK: :[[@LINE+1]]:{{.*}} remark: this product runs with the others of its loop; its 'matrix_a' is read in place, and its 'matrix_b' is read in place
                matrix_mad(c[i][j], a[i], b[j]);
    }
    for (uniform int i = 0; i < 2; ++i)
        for (uniform int j = 0; j < 2; ++j) matrix_store(c[i][j], out + i * 16 * 32 + j * 16, 32);
}

__attribute__((external_only)) export void editElements(uniform int out[]) {
    Sum c;
    matrix_load(c, out, 16);
    // CHECK-LOOPS-NOT: not fused
    for (uniform int i = 0; i < matrix_length(c); ++i)
        if (matrix_col(c, i) > matrix_row(c, i))
            matrix_set(c, i, 0);
        else
            matrix_set(c, i, matrix_get(c, i) + 1);
    for (uniform int i = 0; i < matrix_length(c); ++i)
        // CHECK-LOOPS: :[[@LINE+1]]:{{.*}} remark: this loop over elements is not fused with the code around it, because it does not work on each element by itself
        matrix_set(c, i, rotate(matrix_get(c, i), 1));
    matrix_store(c, out, 16);
}
