// Element-wise work may run inside the last run of a batch, which still reads its operands and its sum from memory.
// targets: avx2-i32x8 avx512icl-x16
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

#define N 128
#define MOST_STEPS 70
static uniform int8 x[1 << 15], w[4 * MOST_STEPS * N];
static uniform int out[32 * N], other[32 * N], wanted[32 * N];

template <int M> static inline void multiply(matrix<int32, M, N, matrix_acc> &sum, uniform int rows, uniform int steps) {
    matrix_fill(sum, 5);
    for (uniform int step = 0; step < steps; ++step) {
        matrix<int8, M, 4, matrix_a> left;
        matrix<int8, 4, N, matrix_b> right;
        matrix_load_checked(left, x, 4 * MOST_STEPS, rows, 4 * MOST_STEPS, 0, 4 * step);
        matrix_load(right, w + 4 * step * N, 4 * N, matrix_packed);
        matrix_mad(sum, left, right);
    }
}

static noinline void prepare(uniform int height, uniform int rows, uniform int steps) {
    foreach (i = 0 ... 1 << 15) x[i] = i * 37 % 255;
    foreach (i = 0 ... 4 * MOST_STEPS * N) w[i] = i * 101 % 253;
    for (uniform int row = 0; row < height; ++row)
        foreach (col = 0 ... N) {
            int sum = 5;
            for (uniform int depth = 0; row < rows && depth < 4 * steps; ++depth)
                sum += (int)x[row * 4 * MOST_STEPS + depth] * w[depth / 4 * 4 * N + 4 * col + depth % 4];
            wanted[row * N + col] = sum;
        }
}

static noinline uniform bool holds(const uniform int got[], uniform int height, uniform int factor, uniform int term) {
    for (uniform int i = 0; i < height * N; ++i)
        if (got[i] != wanted[i] * factor + term) return false;
    return true;
}

template <int M> static noinline uniform int wrong(uniform int rows, uniform int steps) {
    matrix<int32, M, N, matrix_acc> sum, before;
    prepare(M, rows, steps);
    multiply(sum, rows, steps);
    matrix_store(sum * 3 + 1, out, N);
    if (!holds(out, M, 3, 1)) return 1;

    // The sum's home takes another value before the products are stored.
    multiply(sum, rows, steps);
    before = sum;
    matrix_fill(sum, 9);
    matrix_store(before + 2, out, N);
    if (opaque(1)) matrix_store(sum, other, N);
    if (!holds(out, M, 1, 2) || !holds(other, M, 0, 9)) return 2;

    // The result replaces an operand, and is needed again afterwards.
    multiply(sum, rows, steps);
    matrix_store(sum - 1, (uniform int *uniform)x, N);
    matrix_store(sum * 2, out, N);
    if (!holds((uniform int *uniform)x, M, 1, -1) || !holds(out, M, 2, 0)) return 3;

    prepare(M, rows, steps);
    multiply(sum, rows, steps);
    matrix_store(sum + 4, (uniform int *uniform)w, N);
    return holds((uniform int *uniform)w, M, 1, 4) ? 0 : 4;
}

export uniform int check() {
    const uniform int steps[] = {0, 3, MOST_STEPS};
    for (uniform int i = 0; i < opaque(3); ++i) {
        const uniform int faults = wrong<3>(1 + i, steps[i]) + 10 * wrong<21>(21 - 8 * (i % 2), steps[i]);
        if (faults != 0) return faults;
    }
    return 0;
}
