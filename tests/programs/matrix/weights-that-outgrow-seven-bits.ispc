// A batch remembers a right operand in which it found only seven bits, but not if that may change or is another one.
#include "Inputs/scalar.isph"

static uniform uint8 x[16 * 64];
static uniform int8 w[64 * 64];
static uniform int out[4 * 16 * 32];

// Each round has its own rows, depth, start and stride.
template <int Writes>
static noinline void multiply(const uniform int plan[][4], uniform int wideAt) {
    for (uniform int round = 0; round < 4; ++round) {
        if (Writes && round == 2)
            w[wideAt] = w[wideAt + 1] = 127;
        matrix<int32, 16, 32, matrix_acc> sum;
        matrix_fill(sum, 0);
        for (uniform int depth = 0; depth < plan[round][1]; depth += 16) {
            matrix<uint8, 16, 16, matrix_a> left;
            matrix<int8, 16, 32, matrix_b> right;
            matrix_load_checked(left, x, 64, plan[round][0], 64, 0, depth);
            matrix_load(right, w + plan[round][2] + depth / 4 * plan[round][3], plan[round][3], matrix_packed);
            matrix_mad(sum, left, right);
        }
        matrix_store(sum, out + round * 16 * 32, 32);
    }
}

static uniform int plans[][4][4] = {
    {{16, 64, 0, 128}, {16, 64, 0, 128}, {16, 64, 0, 128}, {16, 64, 0, 128}},
    {{16, 32, 0, 128}, {16, 32, 0, 128}, {16, 32, 0, 256}, {16, 64, 0, 128}},
    {{16, 32, 0, 128}, {16, 32, 1024, 128}, {0, 64, 0, 128}, {16, 64, 0, 128}},
    {{16, 32, 0, 128}, {16, 32, 2048, 128}, {16, 32, 1024, 128}, {16, 32, 2048, 128}},
    {{16, 16, 128, 512}, {16, 16, 1152, 128}, {16, 16, 1024, 128}, {16, 16, 1152, 128}},
};

export uniform int check() {
    const uniform int wideAt = opaque(12 * 128 + 40);
    foreach (i = 0 ... 16 * 64)
        x[i] = 255;
    foreach (i = 0 ... 64 * 64)
        w[i] = i % 61;
    for (uniform int number = 0; number < 5; ++number) {
        if (number == 0)
            multiply<1>(plans[number], wideAt);
        else
            multiply<0>(plans[number], wideAt);
        for (uniform int round = number == 0 ? 2 : 0; round < 4; ++round) {
            const uniform int *uniform plan = plans[number][round];
            for (uniform int col = 0; col < 32; ++col) {
                uniform int sum = 0;
                EACH(plan[1] / 4, 4) sum += 255 * w[plan[2] + i * plan[3] + 4 * col + j];
                EXPECT(plan[0], 1, out[(round * 16 + i) * 32 + col], sum);
            }
        }
    }
    return failure;
}
