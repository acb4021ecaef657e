// In tiles, the element-wise work on one block is done between the products of the next, where nothing can tell.
#include "Inputs/scalar.isph"

#define M 70
#define N 80
#define K 128
static uniform uint8 x[M * K];
static uniform int8 w[K * N];
static uniform int bias[96], seen[9];
static uniform float scales[96];

static inline matrix<int32, 32, 32, matrix_acc> productAt(uniform int row, uniform int col, uniform int k) {
    matrix<int32, 32, 32, matrix_acc> sum;
    matrix_fill(sum, 0);
    for (uniform int depth = 0; depth < k; depth += 64) {
        matrix<uint8, 32, 64, matrix_a> left;
        matrix<int8, 64, 32, matrix_b> right;
        matrix_load_checked(left, x, K, M, K, row, depth);
        matrix_load_checked(right, w, N, K, N, depth, col);
        matrix_mad(sum, left, right);
    }
    return sum;
}

static uniform int out[M * N];
static uniform float scaled[M * N];

#define BLOCKS for (uniform int col = 0; col < N; col += 32) for (uniform int row = 0; row < M; row += 32)

// It adds to what is there, and may stop early.
static noinline void addLayer(uniform int k, uniform int blocks) {
    BLOCKS {
        if (blocks-- == 0)
            return;
        matrix<int32, 32, 32, matrix_acc> sum = productAt(row, col, k), before;
        matrix_load_checked(before, out, N, M, N, row, col);
        for (uniform int i = 0; i < matrix_length(sum); ++i)
            matrix_set(sum, i, max(matrix_get(sum, i) + bias[col + matrix_col(sum, i)], row));
        matrix_store_checked(sum + before, out, N, M, N, row, col);
    }
}

// A part of the work is done at once, to a buffer.
static noinline void belowHighest(uniform int k) {
    BLOCKS {
        const matrix<int32, 32, 32, matrix_acc> sum = productAt(row, col, k);
        matrix<int32, 32, 32, matrix_acc> highest;
        matrix_reduce_rows(highest, sum, matrix_max);
        matrix<float, 32, 32, matrix_acc> distance, ofRows;
        matrix_convert(distance, highest - sum);
        matrix_load_checked(ofRows, scales, 0, M, N, row, col, matrix_col_major);
        matrix_store_checked(distance * ofRows, scaled, N, M, N, row, col);
    }
}

// Here the work cannot wait: its result is read, its input changes, or it feeds the next product.
static noinline void watched(uniform int k) {
    BLOCKS {
        matrix_store_checked(productAt(row, col, k) + 1, out, N, M, N, row, col);
        seen[row / 32 * 3 + col / 32] = out[min(row + 31, M - 1) * N + col];
    }
}

static noinline void counting(uniform int k) {
    BLOCKS {
        foreach (i = 0 ... 32)
            bias[i] = row + col;
        const matrix<int32, 32, 32, matrix_acc> sum = productAt(row, col, k);
        matrix<int32, 32, 32, matrix_acc> added;
        matrix_load(added, bias, 0);
        matrix_store_checked(sum + added, out, N, M, N, row, col);
    }
}

static noinline void feeding(uniform int k) {
    for (uniform int row = 0; row < 64; row += 32)
        matrix_store_checked(productAt(row, 0, k) & 127, x, K, M, K, row + 32, 0);
}

static uniform int sums[M * N];

export uniform int check() {
    memcpy(x, randomArray<uint8>(M * K, 0, 255), sizeof(x));
    memcpy(w, randomArray<int8>(K * N, -128, 127), sizeof(w));
    foreach (i = 0 ... 96) {
        bias[i] = 1000 * i;
        scales[i] = 1 << i % 5;
    }
    for (uniform int k = 0; k <= K; k += opaque(K)) {
        EACH(M, N) sums[i * N + j] = dotOf(&x[i * K], 1, &w[j], N, k);
        for (uniform int blocks = 4; blocks <= 10; blocks += opaque(6)) {
            EACH(M, N) out[i * N + j] = i - j;
            addLayer(k, blocks);
            EXPECT(M, N, out[i * N + j],
                   i - j + (j / 32 * 3 + i / 32 < blocks ? max(sums[i * N + j] + 1000 * j, i / 32 * 32) : 0));
        }
    }

    belowHighest(opaque(K));
    for (uniform int row = 0; row < M; ++row)
        for (uniform int col = 0; col < 64; col += 32) {
            uniform int highest = sums[row * N + col];
            EACH(1, 32) highest = max(highest, sums[row * N + col + j]);
            EXPECT(1, 32, scaled[row * N + col + j], (highest - sums[row * N + col + j]) * scales[row]);
        }

    watched(opaque(K));
    EXPECT(3, 3, seen[i * 3 + j], sums[min(i * 32 + 31, M - 1) * N + j * 32] + 1);
    counting(opaque(K));
    EXPECT(M, N, out[i * N + j], sums[i * N + j] + i / 32 * 32 + j / 32 * 32);
    feeding(opaque(K));
    EXPECT(M - 32, 32, x[(i + 32) * K + j], dotOf(&x[i * K], 1, &w[j], N, K) & 127);
    return failure;
}
