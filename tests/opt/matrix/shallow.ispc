// A shallow right operand stays in registers for all the rows, and the sums of one row are made in two chains.
// RUN: %weft %s --target=avx512icl-x16 --emit-asm -o - | FileCheck %s
#include <matrix.isph>

template <int Rows>
static inline void multiply(const uniform int8 x[], const uniform uint8 w[], uniform int out[]) {
    matrix<int8, Rows, 32, matrix_a> a;
    matrix<uint8, 32, 32, matrix_b> b;
    matrix<int32, Rows, 32, matrix_acc> sum;
    matrix_load(a, x, 32);
    matrix_load(b, w, 128, matrix_packed);
    matrix_fill(sum, 0);
    matrix_mad(sum, a, b & 15);
    matrix_store(sum, out, 32);
}

// CHECK-LABEL:    {{^}}many_rows
// CHECK-COUNT-16: vpand
// CHECK-NOT:      (%rsp)
// CHECK-COUNT-96: vpdpbusd
// CHECK-NOT:      (%rsp)
// CHECK:          jne
__attribute__((external_only)) export void many_rows(const uniform int8 x[], const uniform uint8 w[]) {
    static uniform int out[24 * 32];
    multiply<24>(x, w, out);
    print("%", out[x[0]]);
}

// CHECK-LABEL:   {{^}}one_row
// CHECK-COUNT-2: vpaddd
// CHECK:         retq
__attribute__((external_only)) export void one_row(const uniform int8 x[], const uniform uint8 w[], uniform int out[]) {
    multiply<1>(x, w, out);
}
