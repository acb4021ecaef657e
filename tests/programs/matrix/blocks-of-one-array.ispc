// Algorithms whose operands and results are blocks of the same array.
#include "Inputs/scalar.isph"

static noinline void transposeInPlace(uniform float a[], uniform int n) {
    for (uniform int row = 0; row < n; row += 16)
        for (uniform int col = row; col < n; col += 16) {
            matrix<float, 16, 16, matrix_acc> upper, lower;
            matrix_load_checked(upper, a, n, n, n, row, col);
            matrix_load_checked(lower, a, n, n, n, col, row);
            matrix_transpose(upper, upper);
            matrix_store_checked(upper, a, n, n, n, col, row);
            matrix_store_checked(lower, a, n, n, n, col, row, matrix_col_major);
        }
}

// The update of an LU factorisation: a22 -= a21 * a12.
static noinline void update(uniform float a[], uniform int n, uniform int k) {
    for (uniform int row = k; row < n; row += 32)
        for (uniform int col = k; col < n; col += 32) {
            matrix<float, 32, 32, matrix_acc> sum;
            matrix_load_checked(sum, a, n, n, n, row, col);
            for (uniform int depth = 0; depth < k; depth += 8) {
                matrix<float, 32, 8, matrix_a> left;
                matrix<float, 8, 32, matrix_b> right;
                matrix_load_checked(left, a, n, n, k, row, depth);
                matrix_load_checked(right, a, n, k, n, depth, col);
                matrix_mad(sum, -left, right);
            }
            matrix_store_checked(sum, a, n, n, n, row, col);
        }
}

// Each five rows feed the next five.
static noinline void recur(uniform bfloat16 x[], const uniform bfloat16 w[], uniform int steps) {
    matrix<bfloat16, 32, 32, matrix_b> weights;
    matrix_load(weights, w, 32);
    for (; steps > 0; --steps, x += 5 * 32) {
        matrix<bfloat16, 5, 32, matrix_a> before;
        matrix<float, 5, 32, matrix_acc> sum;
        matrix_load(before, x, 32);
        matrix_load(sum, x + 5 * 32, 32);
        matrix_mad(sum, before, weights);
        matrix_store(clamp(sum, -3, 3), x + 5 * 32, 32);
    }
}

// Five filters. The rows of the left operand overlap.
static noinline void filter(const uniform int8 x[], const uniform int8 taps[], uniform int8 out[], uniform int n,
                            uniform int length) {
    for (uniform int row = 0; row < n; row += 48) {
        matrix<int32, 48, 16, matrix_acc> sum;
        matrix_fill(sum, 0);
        for (uniform int depth = 0; depth < length; depth += 20) {
            matrix<int8, 48, 20, matrix_a> left;
            matrix<int8, 20, 16, matrix_b> right;
            matrix_load_checked(left, x, 1, n, length, row, depth);
            matrix_load_checked(right, taps, length, length, 5, depth, 0, matrix_col_major);
            matrix_mad(sum, left, right);
        }
        matrix_store_checked(clamp(sum >> 9, -128, 127), out, n, n, 5, row, 0, matrix_col_major);
    }
}

export uniform int check() {
    const uniform int n = opaque(59);
    const uniform float *uniform given = randomArray<float>(n * n, -9, 9);
    uniform float *uniform a = copyOf(given, n * n);
    transposeInPlace(a, n);
    EXPECT(n, n, a[i * n + j], given[j * n + i]);
    a = copyOf(given, n * n);
    update(a, n, opaque(21));
    EXPECT(n, n, a[i * n + j], given[i * n + j] - (min(i, j) >= 21 ? dotOf(given + i * n, 1, given + j, n, 21) : 0));

    const uniform bfloat16 *uniform start = randomArray<bfloat16>(20 * 32, -3, 3);
    uniform bfloat16 *uniform states = copyOf(start, 20 * 32), *uniform w = randomArray<bfloat16>(32 * 32, -1, 1);
    recur(states, w, opaque(3));
    EXPECT(15, 32, states[(i + 5) * 32 + j],
           clamp((uniform int)start[(i + 5) * 32 + j] + dotOf(states + i * 32, 1, w + j, 32, 32), -3, 3));

    const uniform int8 *uniform x = randomArray<int8>(n + 46, -128, 127);
    const uniform int8 *uniform taps = randomArray<int8>(5 * 47, -128, 127);
    uniform int8 *uniform out = randomArray<int8>(5 * n, 0, 0);
    filter(x, taps, out, n, opaque(47));
    EXPECT(n, 5, out[j * n + i], clamp(dotOf(x + i, 1, taps + j * 47, 1, 47) >> 9, -128, 127));
    return failure;
}
