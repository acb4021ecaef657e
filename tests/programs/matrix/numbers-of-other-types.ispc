// Beside a number of another type, an element gives what a varying number of its own type would.
#include "Inputs/scalar.isph"

#define TRY(T, use, least, most, expression, wanted)                                                                   \
    {                                                                                                                  \
        uniform T *uniform given = randomArray<T>(4 * 16, least, most), *uniform out = copyOf(given, 4 * 16);          \
        matrix<T, 4, 16, use> m;                                                                                       \
        matrix_load(m, given, 16);                                                                                     \
        matrix_store(expression, out, 16);                                                                             \
        for (uniform int at = 0; at < 4 * 16; ++at) {                                                                  \
            const uniform T x = given[at];                                                                             \
            EXPECT(1, 1, out[at], (uniform T)(wanted));                                                                \
        }                                                                                                              \
    }

export uniform int check() {
    const uniform int three = opaque(3);
    const uniform int64 huge = (uniform int64)three << 33;
    const uniform double half = three / 6.0d, nearlyOne = 1 + three * 1e-8d;
    TRY(uint8, matrix_a, 0, 255, min(m, 100 * three), x)
    TRY(uint8, matrix_b, 1, 255, 100 * three / m, 300 / (uniform int)x)
    TRY(int8, matrix_b, -128, 127, m * 0.5f, (uniform int)x / 2)
    TRY(int32, matrix_acc, -99999, 99999, min(m, huge), x)
    TRY(int32, matrix_acc, 100000000, 101000000, m * half, x / 2)
    TRY(int32, matrix_acc, 100000000, 101000000, max(m, half), x)
    TRY(float, matrix_acc, 1000, 2000, m * nearlyOne, x * nearlyOne)
    TRY(bfloat16, matrix_b, -99, 99, m * half, (uniform float)x / 2)
    TRY(float16, matrix_a, -99, 99, half - m, 0.5f - x)
    return failure;
}
