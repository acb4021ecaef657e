// Saturation, averages and packed dot products, at the edges of each type, against wider arithmetic.
#include "expect.isph"

static inline int64 bounded(int64 x, int64 low, int64 high) { return x < low ? low : x > high ? high : x; }

template <typename T> static noinline void saturate(uniform int64 low, uniform int64 high) {
    const uniform int64 values[] = {low, low + 1, low / 2, low < 0 ? -1 : 3, 0, 1, 2, high / 3, high - 1, high};
    foreach (pair = 0 ... 100) {
        const int64 a = values[pair / 10], b = values[pair % 10];
        EXPECT(saturating_add((T)a, (T)b) == bounded(a + b, low, high));
        EXPECT(saturating_sub((T)a, (T)b) == bounded(a - b, low, high));
        const double product = (double)a * b;
        EXPECT(saturating_mul((T)a, (T)b) == (product < low ? low : product > high ? high : product));
        if (b != 0)
            EXPECT(saturating_div((T)a, (T)b) == bounded(a / b, low, high));
    }
}

template <typename T> static noinline void average(uniform int low, uniform int high) {
    const uniform int values[] = {low, low + 1, 0, 1, 2, high - 1, high};
    foreach (pair = 0 ... 49) {
        const int a = values[pair / 7], b = values[pair % 7];
        EXPECT(avg_up((T)a, (T)b) == (a + b + 1) / 2 && avg_down((T)a, (T)b) == (a + b) / 2);
    }
}

static void saturate_64() {
    const int64 high = INT64_MAX - LANE, two = opaque(2);
    EXPECT(saturating_add(high, high) == INT64_MAX && saturating_sub(-high, high) == INT64_MIN);
    EXPECT(saturating_mul(high, -two) == INT64_MIN && saturating_mul(high / 2, two) == high / 2 * 2);
    EXPECT(saturating_div(saturating_mul(high, -two), -two / 2) == INT64_MAX);
    EXPECT(saturating_mul((uint64)high, (uint64)4) == UINT64_MAX && saturating_sub((uint64)two, (uint64)high) == 0);
    EXPECT(saturating_add((uniform uint64)opaque(-1), 5ull) == UINT64_MAX);
}

static noinline int64 products(uint32 a, uint32 b, uniform int bits, uniform bool aSigned, uniform bool bSigned) {
    int64 sum = 0;
    for (uniform int above = 0; above < 32; above += bits) {
        const int64 x = aSigned ? (int64)((int32)(a << above) >> 32 - bits) : (int64)(a << above >> 32 - bits);
        const int64 y = bSigned ? (int64)((int32)(b << above) >> 32 - bits) : (int64)(b << above >> 32 - bits);
        sum += x * y;
    }
    return sum;
}

#define EXPECT_DOT(name, T, low, high, ...)                                                                            \
    {                                                                                                                  \
        const int64 exact = (T)sum + products(a, b, __VA_ARGS__);                                                      \
        EXPECT(name(a, b, (T)sum) == (T)exact && name##_sat(a, b, (T)sum) == bounded(exact, low, high));               \
    }

static void dots() {
    const uniform uint32 values[] = {0, 0xffffffff, 0x80008000, 0x7fff8000,
                                     0x80808080, 0x7f7f7f7f, 0x7fffffff, 0x12fe9a04};
    foreach (triple = 0 ... 512) {
        const uint32 a = values[triple / 64], b = values[triple / 8 % 8], sum = values[triple % 8];
        EXPECT_DOT(dot4add_u8i8packed, int32, INT32_MIN, INT32_MAX, 8, false, true)
        EXPECT_DOT(dot4add_i8i8packed, int32, INT32_MIN, INT32_MAX, 8, true, true)
        EXPECT_DOT(dot4add_u8u8packed, uint32, 0, UINT32_MAX, 8, false, false)
        EXPECT_DOT(dot2add_u16i16packed, int32, INT32_MIN, INT32_MAX, 16, false, true)
        EXPECT_DOT(dot2add_i16i16packed, int32, INT32_MIN, INT32_MAX, 16, true, true)
        EXPECT_DOT(dot2add_u16u16packed, uint32, 0, UINT32_MAX, 16, false, false)
    }
}

export uniform int check() {
    saturate<int8>(-128, 127);
    saturate<uint8>(0, 255);
    saturate<int16>(-32768, 32767);
    saturate<int32>(INT32_MIN, INT32_MAX);
    saturate<uint32>(0, UINT32_MAX);
    saturate_64();
    average<int8>(-128, 127);
    average<uint8>(0, 255);
    average<int16>(-32768, 32767);
    average<uint16>(0, 65535);
    dots();
    return failure;
}
