// Selection, bits, comparison, and the functions that ISPC lacks.
#include "expect.isph"

template <typename T> static noinline void order() {
    const T x = (T)LANE, three = (T)opaque(3);
    EXPECT(min(x, three) == (programIndex < 3 ? x : three));
    EXPECT(max(x, three) == (programIndex < 3 ? three : x));
    EXPECT(clamp(x, (T)1, (T)2) == (T)(programIndex < 2 ? 1 : 2));
    EXPECT(select(programIndex == 1, x, three) == (T)(programIndex == 1 ? 1 : 3));
    EXPECT(select(opaque(0) == 1, x, three) == three);
}

template <typename T> static noinline void classes() {
    const T zero = (T)opaque(0), one = (T)opaque(1), infinity = one / zero, nan = zero / zero;
    EXPECT(isnan(nan) && !isnan(infinity) && !isnan(one));
    EXPECT(isinf(-infinity) && !isinf(nan) && !isinf(one));
    EXPECT(isfinite(one) && !isfinite(nan) && !isfinite(-infinity));
    EXPECT(min(nan, one) == one && isnan(min(one, nan)) && max(nan, one) == one && isnan(max(one, nan)));
    EXPECT(clamp(nan, zero, one) == zero);
    EXPECT(abs(-one) == one && signbits(abs(-zero)) == 0 && signbits(-zero) != 0);
    EXPECT(lerp(one, (T)5, (T)0.25) == (T)2 && lerp((T)1000, (T)0.001 * one, one) == (T)0.001);
}

static void bits() {
    const int lane = LANE % 32;
    EXPECT(intbits((float)opaque(1)) == 0x3f800000 && floatbits(0x40000000 + lane - lane) == 2);
    EXPECT(intbits((double)opaque(-2)) == 0xc000000000000000ull && doublebits(0x3ff0000000000000ull) == 1);
    EXPECT(intbits((float16)opaque(1)) == 0x3c00 && float16bits((uniform uint16)opaque(0xc000)) == -2.0f);
    EXPECT(signbits((float)opaque(-1)) == 0x80000000 && signbits(-1.0d) == 1ull << 63);
    EXPECT(popcnt((1u << lane) - 1) == lane && popcnt(~(1ll << lane)) == 63);
    EXPECT(count_leading_zeros(1u << lane) == 31 - lane && count_leading_zeros(1ll << lane) == 63 - lane);
    EXPECT(count_trailing_zeros(1u << lane) == lane && count_trailing_zeros(1ull << lane + 32) == lane + 32);
    EXPECT(count_leading_zeros(opaque(0)) == 32 && count_trailing_zeros(lane - lane) == 32);
    EXPECT(sign_extend(lane == 1) == (lane == 1 ? -1 : 0) && sign_extend(true) == -1);
    EXPECT(and(lane > 0, lane < 2) == (lane == 1) && or(lane < 1, lane > 1) == (lane != 1));
    EXPECT(abs(-lane) == lane && abs((int8)-lane) == lane && abs((int64)-lane) == lane);
    EXPECT(clamp(0xfffffff0u + lane % 4, 1u, 0x80000000u) == 0x80000000u && clamp(-5 - lane, -2, 2) == -2);
}

static void vectors() {
    const float<3> v = {2 * LANE, 3 * LANE, 6 * LANE};
    const uniform double<2> u = {opaque(3), opaque(-4)};
    const int<2> whole = {LANE, -2};
    const uniform uint8<2> bytes = {opaque(16), opaque(3)};
    EXPECT(length(v) == 7 * programIndex && length(u) == 5);
    EXPECT(dot(v, v.zyx) == 33 * programIndex * programIndex && dot(u, u) == 25);
    EXPECT(dot(whole, whole) == programIndex * programIndex + 4 && dot(bytes, bytes) == 9);
}

static noinline uniform bool halvesToSubnormal() { return opaque(intbits(floatbits(opaque(0x800000)) / 2)) != 0; }

export uniform int check() {
    order<int8>();
    order<uint16>();
    order<int>();
    order<uint64>();
    order<float16>();
    order<float>();
    order<double>();
    classes<float16>();
    classes<float>();
    classes<uniform float>();
    classes<double>();
    bits();
    vectors();
    assume(failure >= 0);
    EXPECT(num_cores() >= 1);
    const uniform int64 start = clock();
    EXPECT(clock() > start);
    EXPECT(halvesToSubnormal());
    fastmath();
    EXPECT(!halvesToSubnormal());
    return failure;
}
