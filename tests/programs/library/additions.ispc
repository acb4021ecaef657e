// The functions that ISPC's library lacks.
#include "expect.isph"
#include <short_vec.isph>

static void highProducts() {
    const int zero = LANE - programIndex;
    EXPECT(mulhi((int8)(-128 + zero), (int8)127) == -64);
    EXPECT(mulhi((uint8)(255 + zero), (uint8)255) == 254);
    EXPECT(mulhi((int16)(-1 + zero), (int16)1) == -1);
    EXPECT(mulhi((uint16)(40000 + zero), (uint16)50000) == 30517);
    EXPECT(mulhi(INT32_MIN + zero, INT32_MIN + zero) == 1 << 30);
    EXPECT(mulhi(0xffffffffu + zero, 0xfffffffeu) == 0xfffffffdu);
    EXPECT(mulhi(0xffffffffffffffffull + zero, 0xffffffffffffffffull) == 0xfffffffffffffffeull);
    EXPECT(mulhi(0x123456789abcdef0ull + zero, 0xfedcba9876543210ull) == 0x121fa00ad77d7422ull);
    EXPECT(mulhi(0x123456789abcdef0ull + opaque(0), 0xfedcba9876543210ull) == 0x121fa00ad77d7422ull);
    EXPECT(mulhi(INT64_MIN + zero, INT64_MIN + zero) == 1ll << 62);
    EXPECT(mulhi((int64)(-3 + zero), 5ll) == -1);
    EXPECT(mulhi(INT64_MAX + opaque(0), INT64_MIN + opaque(0)) == -(1ll << 62));
}

static void rotations() {
    const int count = 5 * LANE - 7;
    EXPECT(rotl(1u, count) == 1u << (count & 31));
    EXPECT(rotr(0x8000000000000000ull, count) == 0x8000000000000000ull >> (count & 63));
    EXPECT(rotl((uint8)0x81, count) == (uint8)(0x8181 << (count & 7) >> 8));
    EXPECT(rotr((int16)-32767, opaque(17)) == -16384);
    EXPECT(rotl(0x12345678u + LANE, 8) == 0x34567812u + (programIndex << 8));
    EXPECT(rotr(rotl(0xdeadbeefu, count), count) == 0xdeadbeefu);
}

static void bitReductions() {
    for (uniform int pattern = 0; pattern < kPatterns; ++pattern) {
        uniform uint64 expected = 0;
        for (uniform int lane = 0; lane < programCount; ++lane)
            expected |= is_on(pattern, lane) ? 1ull << lane : 0;
        const uint64 bit = 1ull << LANE;
        if (lanes_of(pattern)) {
            EXPECT(reduce_or(bit) == expected);
            EXPECT(reduce_and(~bit) == ~expected);
            EXPECT(reduce_xor((int8)bit ^ (int8)1) == (int8)(expected ^ (popcnt(expected) & 1)));
            EXPECT(reduce_and(lanes_of(pattern)) && !reduce_or(!lanes_of(pattern)));
            EXPECT(reduce_xor(LANE >= 0) == (popcnt(expected) % 2 == 1));
        }
    }
}

static void floatingPoint() {
    const int n = 19 * LANE % 250 - 130;
    EXPECT(exp2((float)n) == ldexp(1.0f, n) && log2(ldexp(1.0f, n)) == n);
    EXPECT(exp2(8.0d * n) == ldexp(1.0d, 8 * n) && log2(ldexp(1.0d, 8 * n)) == 8 * n);
    EXPECT(exp2((float16)opaque(3)) == 8 && log2((float16)opaque(32)) == 5);
    EXPECT(hypot(3e30f * opaque(1), 4e30f) / 5e30f > 0.999999f && hypot((float16)opaque(3000), 4000.0f16) == 5000);
    EXPECT(intbits(copysign((float16)opaque(0), -2.0f16)) == 0x8000 && copysign(-3.0d, (double)LANE) == 3);
    // Rounded in float first, this sum would lie halfway between two halves.
    EXPECT(fma((float16)opaque(3), 683.0f16, 0x1p-24f16) == 2050);

    static const uniform float limits[2] = {INFINITY, NAN};
    EXPECT(isinf(limits[opaque(0)]) && limits[0] > 0 && intbits(limits[opaque(1)]) == 0x7fc00000);
    // As with a literal, the other argument decides the type.
    const double large = 1e300d * (LANE + 1);
    EXPECT(min(large, INFINITY) == large && max(-INFINITY, large) == large);
}

static void vectors() {
    const float scale = LANE + 1;
    const float<3> a = {3 * scale, 0, 4 * scale}, up = {0, 1, 0};
    const float<3> side = cross(up, a), same = cross(a * 0.1f, a * 0.1f);
    EXPECT(side.x == 4 * scale && side.y == 0 && side.z == -3 * scale);
    EXPECT(same.x == 0 && same.y == 0 && same.z == 0);
    const uniform int<3> i = {opaque(1), 2, 3}, j = {4, 5, 6};
    EXPECT(cross(i, j).x == -3 && cross(i, j).y == 6 && cross(i, j).z == -3);

    EXPECT(abs(normalize(a).x - 0.6f) < 3e-7f && abs(normalize(a * 1e-30f).z - 0.8f) < 3e-7f);
    const uniform float16<2> half = {300 * opaque(1), 400};
    EXPECT(normalize(half).x == 0.6f16);

    const uniform double<2> from = {opaque(1), 10}, to = {3, 20}, fractions = {0, 1};
    EXPECT(lerp(from, to, 0.5).y == 15 && lerp(from, to, fractions).x == 1 && lerp(from, to, fractions).y == 20);
    EXPECT(lerp(from, to, (double)LANE).x == 1 + 2 * programIndex);

    EXPECT(exp2(from).y == 1024 && log2(up * 8).y == 3 && hypot(a, a.zyx).x == 5 * scale);
    EXPECT(copysign(from, -to).y == -10 && fma(a, a, up).z == 16 * scale * scale && abs(log10(from).y - 1) < 1e-15);
}

export uniform int check() {
    highProducts();
    rotations();
    bitReductions();
    floatingPoint();
    vectors();
    return failure;
}
