// Under --opt=reproducible, products and reductions that round give the same bits on every target and at every level.
// DEFINE: %{flags} =
// DEFINE: %{run} = %weft %s --opt=reproducible --pic %{flags} -o %t.o && %cxx %host %t.o -o %t && %t
// REDEFINE: %{flags} = --target=sse2-i32x4 -O0
// RUN: %{run} > %t.expected && count 1 < %t.expected
// REDEFINE: %{flags} = --target=sse2-i32x8
// RUN: %{run} | diff %t.expected -
// REDEFINE: %{flags} = --target=avx2-i32x8
// RUN: %if avx2 %{ %{run} | diff %t.expected - %}
// REDEFINE: %{flags} = --target=avx512gnr-x16 %tile-flags
// RUN: %if tile-code %{ %{run} | diff %t.expected - %}
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    uniform float data[4096], out[20 * 48];
    foreach (i = 0 ... 4096) data[i] = (i * 37 % 101 - 50) / (1.0f + i % 13);
    matrix<float, 20, 48, matrix_acc> c, rows, again, columns;
    matrix_fill(c, 0.1f);
    for (uniform int step = 0; step < opaque(3); ++step) {
        matrix<bfloat16, 20, 32, matrix_a> a;
        matrix<bfloat16, 32, 48, matrix_b> b;
        matrix_load(a, data + step, 32);
        matrix_load(b, data + 7 * step, 48);
        matrix_mad(c, a, b);
    }
    matrix_reduce_rows(rows, c, matrix_sum);
    matrix_reduce_rows(again, rows, matrix_sum);
    matrix_reduce_cols(columns, c * rows + again, matrix_sum);
    matrix_store(c * 0.3f + columns * 1e-6f + again, out, 48);
    uniform uint32 digest = 0;
    for (uniform int i = 0; i < 20 * 48; ++i)
        digest = digest * 31u + intbits(out[i]);
    print("%\n", digest);
    return 0;
}
