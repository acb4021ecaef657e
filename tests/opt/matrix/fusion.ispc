// Element-wise work runs on the registers that hold a product, with the operators and with matrix_get alike.
// RUN: %weft %s --target=avx2-i32x8 --emit-asm -o - | FileCheck %s --implicit-check-not=gather
#include <matrix.isph>

typedef matrix<int32, 1, 32, matrix_acc> Sum;
typedef matrix<float, 1, 32, matrix_acc> Total;

// Four bits times eight cannot saturate vpmaddubsw, and four groups of that still fit 16 bits.
static inline Sum product(const uniform int8 x[], const uniform uint8 w[]) {
    matrix<int8, 1, 16, matrix_a> a;
    matrix<uint8, 16, 32, matrix_b> b;
    matrix_load(a, x, 16);
    matrix_load(b, w, 128, matrix_packed);
    Sum sum;
    matrix_fill(sum, 0);
    matrix_mad(sum, a, b & 15);
    return sum;
}

struct Job { const uniform int8 *x; const uniform uint8 *w; const uniform float *scales; };

// CHECK-LABEL:    {{^}}with_operators:
// CHECK-NOT:      {{call|\(%rsp\)}}
// CHECK-COUNT-16: vpmaddubsw
// CHECK-NOT:      {{call|\(%rsp\)}}
// CHECK:          retq
__attribute__((external_only)) export uniform float with_operators(const uniform Job &job) {
    Total scaled, scales;
    matrix_convert(scaled, product(job.x, job.w));
    matrix_load(scales, job.scales, 0);
    matrix_reduce_rows(scaled, scaled * scales, matrix_sum);
    return extract(matrix_get(scaled, 0), 0);
}

// CHECK-LABEL:    {{^}}with_elements:
// CHECK-NOT:      {{call|\(%rsp\)}}
// CHECK-COUNT-16: vpmaddubsw
// CHECK-NOT:      {{call|\(%rsp\)}}
// CHECK:          retq
__attribute__((external_only)) export uniform float with_elements(const uniform Job &job) {
    const Sum sum = product(job.x, job.w);
    Total scaled;
    for (uniform int i = 0; i < matrix_length(sum); ++i)
        matrix_set(scaled, i, matrix_get(sum, i) * job.scales[matrix_col(sum, i)]);
    matrix_reduce_rows(scaled, scaled, matrix_sum);
    return extract(matrix_get(scaled, 0), 0);
}

// The range of an operand is known in a later loop too.
// CHECK-LABEL: {{^}}unpacked_once:
// CHECK:       vpmaddubsw
__attribute__((external_only)) export void unpacked_once(const uniform uint8 x[], const uniform Job &job,
                                                         uniform int out[], uniform int rows) {
    matrix<uint8, 16, 32, matrix_b> b;
    matrix_load(b, job.w, 128, matrix_packed);
    b >>= 4;
    for (uniform int row = 0; row < rows; ++row) {
        matrix<uint8, 1, 16, matrix_a> a;
        matrix_load(a, x + 16 * row, 16);
        Sum sum;
        matrix_fill(sum, 0);
        matrix_mad(sum, a, b);
        matrix_store(sum, out + 32 * row, 32);
    }
}
