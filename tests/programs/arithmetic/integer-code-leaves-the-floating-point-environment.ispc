// Divisions and shifts of every width are right in each rounding mode and raise no exception, even with a zero divisor
// or a wild count in the lanes that are off. The uniform operators give the right values.
// targets: sse2-i32x4 sse4-i32x4 avx1-i32x8 avx2-i32x8 avx2-i16x16 avx512skx-x16 avx512skx-x8
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int fesetround(uniform int mode);
extern "C" uniform int feclearexcept(uniform int which);
extern "C" uniform int fetestexcept(uniform int which);

#define COUNT 4099
static uniform uint32 dividends[COUNT], divisors[COUNT], results[COUNT];

// The divisors have every length, and lie at and beside powers of two; the dividends lie at and beside their multiples.
static void fill(uniform uint32 state) {
    for (uniform int i = 0; i < COUNT; ++i) {
        state = state * 1664525 + 1013904223;
        const uniform uint32 power = 1u << (i % 32);
        const uniform uint32 divisor = i % 5 < 3 ? power + i % 5 - 1 : state >> (i % 32);
        const uniform uint32 top = i % 7 == 0 ? 0xffffffff : i % 7 == 1 ? 0x7fffffff : (state * 40503) >> (i % 3 * 6);
        divisors[i] = divisor;
        dividends[i] = divisor == 0 || i % 11 == 0 ? top : top / divisor * divisor - i / 32 % 2;
    }
}

#define CHECK(name, T, isDefined, result)                                                                              \
    static noinline uniform bool name() {                                                                              \
        foreach (i = 0 ... opaque(COUNT)) {                                                                            \
            const T a = dividends[i], b = divisors[i];                                                                 \
            results[i] = 0;                                                                                            \
            if (isDefined)                                                                                             \
                results[i] = result;                                                                                   \
        }                                                                                                              \
        for (uniform int i = 0; i < COUNT; ++i) {                                                                      \
            const uniform T a = opaque(dividends[i]), b = divisors[i];                                                 \
            if (results[i] != ((isDefined) ? (uniform uint32)(result) : 0))                                            \
                return false;                                                                                          \
        }                                                                                                              \
        return true;                                                                                                   \
    }

CHECK(unsigned32, uint32, b != 0, a / b)
CHECK(signed32, int32, b != 0 && b != -1, a / b)
CHECK(remainder32, int32, b != 0 && b != -1, a % b)
CHECK(bits19, uint32, b != 0, (a & 0x7ffff) / b)
CHECK(bits24, uint32, (b >> 8) != 0, (a >> 8) % (b >> 8))
CHECK(unsigned16, uint16, b != 0, a / b)
CHECK(signed8, int8, b != 0 && b != -1, a % b)
CHECK(shift32, uint32, b < 32, a << b)
CHECK(rotate32, uint32, true, (a << (b & 31)) | (a >> (-b & 31)))
CHECK(shift16, uint16, b < 16, (a << b) & 0xffff)

export uniform int check() {
    const uniform int ALL_EXCEPTIONS = 0x3d;
    for (uniform int mode = 0; mode < 4; ++mode) {
        fill(opaque(mode));
        fesetround(mode << 10);
        feclearexcept(ALL_EXCEPTIONS);
        if (!unsigned32() || !signed32() || !remainder32() || !bits19() || !bits24() || !unsigned16() || !signed8())
            return 1;
        if (!shift32() || !rotate32() || !shift16())
            return 2;
        if (fetestexcept(ALL_EXCEPTIONS) != 0)
            return 3;
    }
    return 0;
}
