// What a checked load leaves out is zero, so its product with an infinity is NaN even outside the array.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    const uniform float infinity = floatbits(0x7f800000);
    uniform float x[2] = {1, infinity}, w[2] = {infinity, 1}, out[32 * 64];
    matrix<float, 32, 64, matrix_acc> c;
    matrix<float, 32, 1, matrix_a> a;
    matrix<float, 1, 64, matrix_b> b;
    matrix_fill(c, 0);
    matrix_load_checked(a, x, 1, opaque(2), 1, 0, 0);
    matrix_load_checked(b, w, 2, 1, opaque(2), 0, 0);
    matrix_mad(c, a, b);
    matrix_store(c, out, 64);
    for (uniform int row = 0; row < 32; ++row)
        for (uniform int col = 0; col < 64; ++col) {
            const uniform float expected = (row < 2 ? x[row] : 0.0f) * (col < 2 ? w[col] : 0.0f);
            if (isnan(expected) ? !isnan(out[row * 64 + col]) : out[row * 64 + col] != expected)
                return 1 + row * 64 + col;
        }
    return 0;
}
