// A sum that fits neither the registers nor the tiles goes through its products a block at a time. At the lower edge it
// has any number of rows, and the arrays end there.
#include "Inputs/scalar.isph"

#define ROWS 41
#define COLUMNS 48

// The steps from `split` on have only `fewer` rows, and those of `c` from `m` on are kept.
template <typename A, typename B, typename Sum, int Depth>
static noinline void multiply(const uniform A a[], const uniform B b[], uniform Sum c[], uniform int m, uniform int n,
                              uniform int k, uniform int split, uniform int fewer, uniform int height) {
    matrix<Sum, ROWS, COLUMNS, matrix_acc> sum;
    matrix_fill(sum, 3);
    for (uniform int depth = 0; depth < k; depth += Depth) {
        matrix<A, ROWS, Depth, matrix_a> left;
        matrix<B, Depth, COLUMNS, matrix_b> right;
        matrix_load_checked(left, a, k, depth < split ? m : fewer, k, 0, depth);
        matrix_load_checked(right, b, n, k, n, depth, 0);
        matrix_mad(sum, left, right);
    }
    matrix_store_checked(sum, c, COLUMNS, height, COLUMNS, 0, 0);
}

template <typename A, typename B, typename Sum, int Depth> static void tryHeights(uniform int most) {
    for (uniform int m = 0; m <= ROWS; m += m < 9 ? 1 : 8) {
        const uniform int k = m == 2 ? 0 : m == 7 ? 35 * Depth : 2 * Depth + m % 3, n = m % 4 == 3 ? 13 : COLUMNS;
        const uniform int split = m % 5 == 0 ? Depth : k, fewer = m / 7, height = m % 3 == 0 ? ROWS : m - m % 3 + 1;
        const uniform A *uniform a = randomArray<A>(m * k, 0, most);
        const uniform B *uniform b = randomArray<B>(k * n, -most / (m % 2 * 2 + 2), most / 4);
        uniform Sum *uniform c = randomArray<Sum>(height * COLUMNS, 0, 0);
        multiply<A, B, Sum, Depth>(a, b, c, m, n, k, split, fewer, height);
        EXPECT(height, COLUMNS, c[i * COLUMNS + j],
               3 + (i < m && j < n ? dotOf(a + i * k, 1, b + j, n, i < fewer ? k : split) : 0));
    }
}

// The rows and columns beyond the arrays are zeros, whose product with an infinity is NaN.
template <typename T> static void tryInfinities() {
    const uniform float infinity = floatbits(0x7f800000);
    uniform T *uniform a = randomArray<T>(3 * 4, 1, 1), *uniform b = randomArray<T>(4 * 5, 1, 1);
    uniform float *uniform c = randomArray<float>(ROWS * COLUMNS, 0, 0);
    a[1 * 4 + 3] = b[2 * 5 + 4] = (uniform T)infinity;
    for (uniform int m = 0; m <= 3; m += opaque(3)) {
        multiply<T, T, float, 32>(a, b, c, m, 5, 4, 4, m, ROWS);
        EXPECT(ROWS, COLUMNS, isnan(c[i * COLUMNS + j]), (i >= m && j == 4) || (i == 1 && m > 1 && j >= 5));
    }
}

export uniform int check() {
    tryHeights<uint8, int8, int32, 64>(255);
    tryHeights<bfloat16, bfloat16, float, 32>(16);
    tryHeights<float, float, float, 32>(16);
    tryInfinities<bfloat16>();
    tryInfinities<float>();
    return failure;
}
