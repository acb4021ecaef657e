// RUN: not %weft --target=avx512skx-x32 %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
#include <matrix.isph>

// CHECK: :[[@LINE+1]]:9: error: a matrix type takes an element type, rows, columns and a use, as in 'matrix<int8, 16, 64, matrix_a>'
typedef matrix<int8, 16, 64> Short;
// CHECK: :[[@LINE+1]]:30: error: the use of a matrix must be 'matrix_a', 'matrix_b' or 'matrix_acc'
typedef matrix<int8, 16, 64, matrix_packed> Use;
// CHECK: :[[@LINE+1]]:9: error: a 'matrix_acc' cannot hold '{{.*}}int8'; its elements may be int32 or float
typedef matrix<int8, 16, 16, matrix_acc> Element;
// CHECK: :[[@LINE+1]]:22: error: a 'matrix_a' cannot have 257 rows; it may have 1 to 256
typedef matrix<int8, 257, 64, matrix_a> Tall;
// CHECK: :[[@LINE+1]]:26: error: a 'matrix_b' cannot have 24 columns; it may have a multiple of 16 up to 256
typedef matrix<int8, 64, 24, matrix_b> Wide;
// CHECK: :[[@LINE+1]]:26: error: a 'matrix_b' of bfloat16 cannot have 3 rows; it may have a multiple of 2 from 2 to 256
typedef matrix<bfloat16, 3, 16, matrix_b> Deep;

void calls(uniform int out[], const uniform int fixed[], uniform double doubles[], int lane) {
    matrix<int32, 2, 16, matrix_acc> c, several[2];
    const matrix<int32, 2, 16, matrix_acc> &view = c;
    matrix<int8, 2, 4, matrix_a> a;
    matrix<int8, 8, 16, matrix_b> b;
    matrix<float, 4, 16, matrix_b> f;
    // CHECK: :[[@LINE+1]]:5: error: there is no matrix operation called 'matrix_fil'; did you mean 'matrix_fill'?
    matrix_fil(c, 0);
    // CHECK: :[[@LINE+1]]:5: error: wrong number of arguments: the call is 'matrix_load(m, pointer, stride, layout)'
    matrix_load(c, out);
    // CHECK: :[[@LINE+1]]:17: error: 'matrix_fill' needs a matrix here, not 'varying int32'
    matrix_fill(lane, 0);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the gang shares one matrix, so it cannot be chosen by a varying index or pointer
    matrix_fill(several[lane], 0);
    // CHECK: :[[@LINE+1]]:17: error: 'matrix_fill' changes this matrix, so it cannot be const or a temporary value
    matrix_fill(view, 0);
    // CHECK: :[[@LINE+1]]:20: error: the value of 'matrix_fill' must be a uniform number, not 'varying int32'
    matrix_fill(c, lane);
    // CHECK: :[[@LINE+1]]:25: error: the stride of 'matrix_load' must be a uniform integer, not 'varying int32'
    matrix_load(c, out, lane);
    // CHECK: :[[@LINE+1]]:20: error: 'matrix_load' needs a uniform pointer to uniform int8, uint8, int32, bfloat16, float16 or float, not 'uniform double
    matrix_load(c, doubles, 16);
    // CHECK: :[[@LINE+1]]:21: error: 'matrix_store' needs a uniform pointer to writable uniform int8, uint8, int32, bfloat16, float16 or float, not 'const uniform int32
    matrix_store(c, fixed, 16);
    // CHECK: :[[@LINE+1]]:29: error: the layout of a 'matrix_acc' may be 'matrix_row_major' or 'matrix_col_major'; only a 'matrix_b' can be packed
    matrix_load(c, out, 16, matrix_packed);
    // CHECK: :[[@LINE+1]]:19: error: 'matrix_mad(c, a, b)' needs a 'matrix_a' here, not 'matrix<int8, 8, 16, matrix_b>'
    matrix_mad(c, b, a);
    // CHECK: :[[@LINE+1]]:5: error: cannot add a product of int8 and float to sums of int32; int32 sums take int8 and uint8 in any pairing, and float sums take two of bfloat16, two of float16 or two of float
    matrix_mad(c, a, f);
    // CHECK: :[[@LINE+1]]:5: error: cannot add a product of 2 x 4 and 8 x 16 to a sum of 2 x 16; the shapes must be M x K, K x N and M x N
    matrix_mad(c, a, b);
    // CHECK: :[[@LINE+1]]:28: error: the elements of a 2 x 4 matrix cannot be shared equally by 32 program instances; rows times columns must be a multiple of programCount
    out[0] = matrix_length(a);
    // CHECK: :[[@LINE+1]]:19: error: each program instance has elements 0 to 3 of this matrix, so there is no 4
    matrix_set(b, 4, 0);
}
