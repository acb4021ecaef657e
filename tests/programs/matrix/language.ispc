// Matrices in templates, in ?:, under varying control and in tasks; layouts chosen at run time; prefetches.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

typedef matrix<float, 4, 16, matrix_acc> Sum;

template <typename T, int Rows, int Columns> uniform float total(const matrix<T, Rows, Columns, matrix_acc> &m) {
    float sum = 0;
    for (uniform int i = 0; i < matrix_length(m); ++i) sum += matrix_get(m, i);
    return reduce_add(sum);
}

template <typename T> matrix<T, 4, 2, matrix_a> filled(uniform float value) {
    matrix<T, 4, 2, matrix_a> a;
    matrix_fill(a, value);
    return a;
}

// The program's own overloads live beside the operations.
static uniform float matrix_get(const uniform float m[], uniform int row, uniform int col) { return m[row * 16 + col]; }
static void matrix_store(const Sum &c, uniform float out[]) { matrix_store(c, out, 16); }

static task void storeLater(Sum c, uniform float out[]) { matrix_store(c, out); }

// Each element of an operand is where its coordinates say, although the operand is packed.
static uniform bool operandsHaveCoordinates() {
    matrix<int8, 8, 16, matrix_b> b;
    for (uniform int i = 0; i < matrix_length(b); ++i) matrix_set(b, i, matrix_row(b, i) * 16 + matrix_col(b, i));
    uniform int8 out[8 * 16];
    matrix_store(b, out, 16);
    for (uniform int i = 0; i < 8 * 16; ++i)
        if (out[i] != i) return false;
    matrix_fill_checked(b, -1, 5, 9, -2, 1);
    matrix_store(b, out, 16);
    for (uniform int i = 0; i < 8 * 16; ++i)
        if (out[i] != (i / 16 >= 2 && i / 16 < 7 && i % 16 < 8 ? -1 : 0)) return false;
    return true;
}

export uniform int check() {
    Sum one, two;
    matrix_fill(one, 1);
    matrix_fill(two, 2);
    uniform float lengths[matrix_length(one)];
    if (sizeof(lengths) * programCount != 4 * 64) return 1;
    if (total(opaque(0) ? one : two) != 128) return 2;

    // It happens once, whichever instances get there.
    matrix<float16, 2, 16, matrix_b> b;
    matrix_fill(b, 0.5f);
    if (programIndex == opaque(1)) matrix_mad(one, filled<float16>(3), b);
    if (programIndex == opaque(-1)) matrix_mad(one, filled<float16>(3), b);
    if (total(one) != 4 * 64) return 3;

    uniform float out[64], turned[64];
    launch storeLater(two, out);
    sync;
    if (matrix_get(out, 3, 15) != 2) return 4;

    foreach (i = 0 ... 64) out[i] = i;
    for (uniform int iteration = 0; iteration < opaque(2); ++iteration) {
        matrix_load(one, out, 16);
        matrix_store(one, turned, iteration ? 4 : 16, iteration ? matrix_col_major : matrix_row_major);
        if (turned[1] != (iteration ? 16 : 1)) return 5;
    }

    matrix_load(one, out + 48, -16);
    matrix_store(one, turned, 16);
    if (turned[0] != 48 || turned[63] != 15) return 6;

    matrix_prefetch(one, (uniform float *uniform)guarded_end(4), 1000);
    matrix_prefetch(b, (uniform float16 *uniform)NULL, 16, matrix_packed);
    return operandsHaveCoordinates() ? 0 : 7;
}
