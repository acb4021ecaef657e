// Every side may be 256.
#include <matrix.isph>

static uniform float data[256 * 256], out[256 * 256];

export uniform int check() {
    foreach (i = 0 ... 256 * 256) data[i] = i % 7 - 3;
    matrix<bfloat16, 256, 256, matrix_a> a;
    matrix<bfloat16, 256, 256, matrix_b> b;
    matrix<float, 256, 256, matrix_acc> c;
    matrix_load(a, data, 256);
    matrix_transpose(b, a);
    matrix_fill(c, 0);
    matrix_mad(c, a, b);
    matrix_store(c + 1, out, 256);
    for (uniform int i = 0; i < 256 * 256; i += 97) {
        uniform float sum = 1;
        for (uniform int depth = 0; depth < 256; ++depth)
            sum += data[i / 256 * 256 + depth] * data[i % 256 * 256 + depth];
        if (out[i] != sum) return 1 + i;
    }
    return 0;
}
