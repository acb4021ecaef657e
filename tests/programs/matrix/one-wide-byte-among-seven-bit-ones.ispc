// A batch may use vpmaddubsw if it finds that one operand has seven bits. Two bytes that do not fit, wherever they are,
// would saturate it.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

#define M 18
#define N 32
#define K 108

template <typename A, typename B>
static noinline uniform bool isExact(uniform int a, uniform int b, uniform int wideA, uniform int wideB, uniform int row,
                                     uniform int col, uniform int at) {
    uniform A x[M * K];
    uniform B w[K * N];
    uniform int out[M * N];
    foreach (i = 0 ... M * K) x[i] = a;
    foreach (i = 0 ... K * N) w[i] = b;
    for (uniform int depth = at; depth < at + 2; ++depth) {
        x[row * K + depth] = wideA;
        w[depth / 4 * 4 * N + 4 * col + depth % 4] = wideB;
    }
    matrix<int32, M, N, matrix_acc> sum;
    matrix_fill(sum, 0);
    // Backwards, so that the steps do not join into one.
    for (uniform int depth = K - 36; depth >= 0; depth -= 36) {
        matrix<A, M, 36, matrix_a> left;
        matrix<B, 36, N, matrix_b> right;
        matrix_load(left, x + depth, K);
        matrix_load(right, w + depth * N, 4 * N, matrix_packed);
        matrix_mad(sum, left, right);
    }
    matrix_store(sum, out, N);
    return out[row * N + col] == (K - 2) * a * b + 2 * wideA * wideB;
}

export uniform int check() {
    for (uniform int at = 0; at < K; at += opaque(2)) {
        const uniform int row = at / 2 % M, col = at * 7 / 2 % N;
        if (!isExact<uint8, int8>(255, -64, 255, -64, row, col, at)) return 1;
        if (!isExact<uint8, int8>(127, -128, 127, -128, row, col, at)) return 2;
        if (!isExact<uint8, int8>(255, 63, 255, -65, row, col, at)) return 3;
        if (!isExact<uint8, int8>(127, -128, 129, -128, row, col, at)) return 4;
        if (!isExact<int8, uint8>(-64, 255, -64, 255, row, col, at)) return 5;
        if (!isExact<int8, uint8>(63, 255, 65, 255, row, col, at)) return 6;
        if (!isExact<int8, uint8>(-128, 127, -128, 129, row, col, at)) return 7;
    }
    return 0;
}
