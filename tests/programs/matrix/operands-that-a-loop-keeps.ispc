// An operand is widened before a loop that leaves it alone, and within one that changes it.
#include "Inputs/scalar.isph"

// Block `step` of `out` is a * b[step]. From step `change` on `a` is doubled, and each round negates it.
template <typename A, typename B, typename Sum, int Changes>
static noinline void multiply(const uniform A a[], const uniform B b[], uniform Sum out[], uniform int rounds,
                              uniform int steps, uniform int change) {
    matrix<A, 12, 16, matrix_a> left;
    matrix_load(left, a, 16);
    for (uniform int round = 0; round < rounds; ++round) {
        left = -left;
        for (uniform int step = 0; step < steps; ++step, out += 12 * 16) {
            if (Changes && step == change)
                left *= 2;
            matrix<B, 16, 16, matrix_b> right;
            matrix<Sum, 12, 16, matrix_acc> sum;
            matrix_load(right, b + step * 256, 16);
            matrix_fill(sum, 0);
            matrix_mad(sum, left + 1, right);
            matrix_store(sum, out, 16);
        }
    }
}

template <typename A, typename B, typename Sum, int Changes> static void tryTypes() {
    const uniform A *uniform a = randomArray<A>(12 * 16, -9, 9);
    const uniform B *uniform b = randomArray<B>(3 * 256, -9, 9);
    uniform Sum *uniform out = randomArray<Sum>(6 * 12 * 16, 0, 0);
    multiply<A, B, Sum, Changes>(a, b, out, opaque(2), opaque(3), opaque(1));
    const uniform int one = 1;
    for (uniform int block = 0; block < 6; ++block) {
        const uniform int factor = (block < 3 ? -1 : 1) * (Changes ? 1 << (block + 2) / 3 : 1);
        const uniform B *uniform right = b + block % 3 * 256;
        EXPECT(12, 16, out[(block * 12 + i) * 16 + j],
               factor * dotOf(a + i * 16, 1, right + j, 16, 16) + dotOf(&one, 0, right + j, 16, 16));
    }
}

export uniform int check() {
    tryTypes<bfloat16, bfloat16, float, 0>();
    tryTypes<bfloat16, bfloat16, float, 1>();
    tryTypes<int8, int8, int32, 0>();
    tryTypes<int8, int8, int32, 1>();
    return failure;
}
