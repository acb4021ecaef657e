// vpmaddubsw saturates. Whichever form the operands' ranges allow, the extremes of those ranges come out exact.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

// `a` and `b` are the operands as matrices, and then as numbers.
#define TRY(A, B, Rows, left, right)                                                                                   \
    for (uniform int corner = 0; corner < 16; ++corner) {                                                              \
        uniform int out[Rows * 16];                                                                                    \
        const uniform A first = extremes[corner / 4];                                                                  \
        const uniform B second = extremes[corner % 4];                                                                 \
        {                                                                                                              \
            matrix<A, Rows, 128, matrix_a> a;                                                                          \
            matrix<B, 128, 16, matrix_b> b;                                                                            \
            matrix<int32, Rows, 16, matrix_acc> c;                                                                     \
            matrix_fill(a, first);                                                                                     \
            matrix_fill(b, second);                                                                                    \
            matrix_fill(c, 7);                                                                                         \
            matrix_mad(c, left, right);                                                                                \
            matrix_store(c, out, 16);                                                                                  \
        }                                                                                                              \
        const uniform int a = first, b = second;                                                                       \
        if (out[0] != 7 + 128 * (left) * (right) || out[Rows * 16 - 1] != out[0])                                      \
            return __LINE__ * 100 + corner;                                                                            \
    }

template <int Rows> static noinline uniform int wrong(const uniform int extremes[]) {
    TRY(int8, int8, Rows, a, b)
    TRY(int8, uint8, Rows, a, b)
    TRY(uint8, int8, Rows, a, b >> 4)
    TRY(uint8, uint8, Rows, a, b & 63)
    TRY(int8, int8, Rows, a, (b & 15) - 8)
    TRY(int8, uint8, Rows, a, b >> 1)
    TRY(int8, int8, Rows, clamp(a, -64, 64), clamp(b, -100, 100))
    return 0;
}

// The operand has four bits in the first iteration only.
static noinline uniform int growing(uniform int iterations) {
    matrix<uint8, 1, 16, matrix_a> a;
    matrix<uint8, 16, 16, matrix_b> b;
    matrix<int32, 1, 16, matrix_acc> c;
    matrix_fill(a, opaque(255));
    matrix_fill(b, 15);
    matrix_fill(c, 0);
    for (uniform int i = 0; i < iterations; ++i) {
        matrix_mad(c, a, b);
        b *= 4;
    }
    return extract(matrix_get(c, 0), 0);
}

export uniform int check() {
    if (growing(opaque(3)) != 16 * 255 * (15 + 60 + 240)) return 1;
    const uniform int extremes[] = {opaque(-128), opaque(127), opaque(-1), opaque(0)};
    return wrong<1>(extremes) + wrong<9>(extremes);
}
