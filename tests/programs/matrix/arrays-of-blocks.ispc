// A product in arrays of small blocks, as GPU kernels write it, with an epilogue on each.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

#define DOWN 2
#define ACROSS 3
#define N (16 * ACROSS)
#define K 704

struct Operands {
    matrix<int8, 16, 64, matrix_a> a[DOWN];
    matrix<uint8, 64, 16, matrix_b> b[ACROSS];
};

static uniform int8 x[16 * DOWN * K];
static uniform uint8 w[K * N];
static uniform int out[16 * DOWN * N];

export uniform int check() {
    foreach (i = 0 ... 16 * DOWN * K) x[i] = i * 37 % 251;
    foreach (i = 0 ... K * N) w[i] = i * 101 % 241;

    matrix<int32, 16, 16, matrix_acc> c[DOWN][ACROSS];
    for (uniform int i = 0; i < DOWN; ++i)
        for (uniform int j = 0; j < ACROSS; ++j) matrix_fill(c[i][j], i + 2 * j);
    const uniform int k = opaque(K);
    for (uniform int depth = 0; depth < k; depth += 64) {
        uniform Operands operands;
        for (uniform int i = 0; i < DOWN; ++i) matrix_load(operands.a[i], x + 16 * i * K + depth, K);
        for (uniform int j = 0; j < ACROSS; ++j) {
            matrix_load(operands.b[j], w + depth * N + 16 * j, N);
            for (uniform int i = 0; i < DOWN; ++i) matrix_mad(c[i][j], operands.a[i], operands.b[j]);
        }
    }
    for (uniform int i = 0; i < DOWN; ++i)
        for (uniform int j = 0; j < ACROSS; ++j) {
            if (i == 1)
                for (uniform int e = 0; e < matrix_length(c[i][j]); ++e)
                    matrix_set(c[i][j], e, -matrix_get(c[i][j], e));
            matrix_store(c[i][j], out + 16 * i * N + 16 * j, N);
        }

    for (uniform int row = 0; row < 16 * DOWN; ++row)
        for (uniform int col = 0; col < N; ++col) {
            uniform int sum = row / 16 + 2 * (col / 16);
            for (uniform int depth = 0; depth < K; ++depth)
                sum += (uniform int)x[row * K + depth] * (uniform int)w[depth * N + col];
            if (out[row * N + col] != (row < 16 ? sum : -sum)) return 1 + row * N + col;
        }
    return 0;
}
