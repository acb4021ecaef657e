// Rows that a checked store leaves out need no product and no memory. Rows that anything else reads still count.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

#define K 128
typedef matrix<int32, 32, 32, matrix_acc> Sum;
static uniform int8 weights[K * 32];

static inline void add(Sum &sum, const uniform int8 x[], uniform int m, uniform int row) {
    for (uniform int depth = 0; depth < K; depth += 64) {
        matrix<int8, 32, 64, matrix_a> left;
        matrix<int8, 64, 32, matrix_b> right;
        matrix_load_checked(left, x, K, m, K, row, depth);
        matrix_load(right, weights + depth * 32, 128, matrix_packed);
        matrix_mad(sum, left, right & 3);
    }
}

static noinline void layer(const uniform int8 x[], uniform int out[], uniform int m) {
    for (uniform int row = 0; row < m; row += 32) {
        Sum sum;
        matrix_fill(sum, 1);
        add(sum, x, m, row);
        matrix_store_checked(sum * 2, out, 32, m, 32, row, 0);
    }
}

// Every row of the sum is a divisor.
static noinline void quotients(const uniform int8 x[], uniform int out[], uniform int m) {
    Sum sum;
    matrix_fill(sum, 1);
    add(sum, x, m, 0);
    matrix_store_checked(100000 / sum, out, 32, m, 32, 0, 0);
}

// Each store has one more row than the one before, of a sum that was made before either.
static noinline void growing(const uniform int8 x[], uniform int out[], uniform int m) {
    Sum sum;
    matrix_fill(sum, 1);
    for (uniform int rows = 1; rows <= m; ++rows) {
        matrix_store_checked(sum, out, 32, rows, 32, 0, 0);
        add(sum, x, m, 0);
    }
}

export uniform int check() {
    foreach (i = 0 ... K * 32) weights[i] = 5;
    for (uniform int m = 1; m <= 50; m += opaque(1) + m / 6) {
        uniform int8 *uniform x = guarded_end(m * K);
        uniform int *uniform out = (uniform int *uniform)guarded_end(m * 32 * 4);
        foreach (i = 0 ... m * K) x[i] = i / K + 1;
        layer(x, out, m);
        for (uniform int i = 0; i < m * 32; ++i)
            if (out[i] != 2 * (1 + K * (i / 32 + 1))) return 100 + m;
        const uniform int rows = min(m, 32);
        quotients(x, out, m);
        for (uniform int i = 0; i < rows * 32; ++i)
            if (out[i] != 100000 / (1 + K * (i / 32 + 1))) return 200 + m;
        growing(x, out, m);
        for (uniform int i = 0; i < rows * 32; ++i)
            if (out[i] != 1 + (m - 1) * K * (i / 32 + 1)) return 300 + m;
    }
    return 0;
}
