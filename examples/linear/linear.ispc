// A quantised linear layer of any size, with its bias and ReLU applied before the sums leave the matrix.
#include <matrix.isph>

typedef matrix<uint8, 32, 64, matrix_a> Inputs;
typedef matrix<int8, 64, 32, matrix_b> Weights;
typedef matrix<int32, 32, 32, matrix_acc> Sums;

static inline uniform int roundUp(uniform int value, uniform int step) { return (value + step - 1) / step * step; }

// The number of packed weights for a layer with k inputs and n outputs.
export uniform int packed_size(uniform int n, uniform int k) { return roundUp(n, 32) * roundUp(k, 64); }

// Cuts the k x n weights into whole packed blocks, in the order in which linear() reads them.
export void pack_weights(const uniform int8 w[], uniform int8 packed[], uniform int n, uniform int k) {
    for (uniform int col = 0; col < n; col += 32)
        for (uniform int depth = 0; depth < k; depth += 64, packed += 64 * 32) {
            Weights b;
            matrix_load_checked(b, w, n, k, n, depth, col);
            matrix_store(b, packed, 32 * 4, matrix_packed);
        }
}

// out = relu(x * w + bias), where x is m x k and out is m x n.
export void linear(const uniform uint8 x[], const uniform int8 packed[], const uniform int bias[], uniform int out[],
                   uniform int m, uniform int n, uniform int k) {
    for (uniform int col = 0; col < n; col += 32, packed += 32 * roundUp(k, 64))
        for (uniform int row = 0; row < m; row += 32) {
            Sums c;
            // A stride of 0 starts every row with the bias.
            matrix_load_checked(c, bias, 0, 32, n, 0, col);
            for (uniform int depth = 0; depth < k; depth += 64) {
                Inputs a;
                Weights b;
                matrix_load_checked(a, x, k, m, k, row, depth);
                matrix_load(b, packed + depth * 32, 32 * 4, matrix_packed);
                matrix_mad(c, a, b);
            }
            for (uniform int i = 0; i < matrix_length(c); ++i)
                matrix_set(c, i, max(matrix_get(c, i), 0));
            matrix_store_checked(c, out, n, m, n, row, col);
        }
}
