// llvm/llvm-project#157929. Under a varying condition, a value takes some of its bits from another. The tests differ in
// which of the three operands the other lanes keep, and in which comes from memory.
// targets: avx2-i32x8 avx512skx-x4 avx512skx-x8 avx512skx-x16
extern "C" uniform int opaque(uniform int value);

#define COUNT 37

#define TEST(NAME, T, MERGED, KEPT)                                                                \
    static noinline void NAME##Gang(uniform T xs[], uniform T ys[], uniform T out[], uniform int count) { \
        foreach (i = 0 ... count) {                                                                \
            const T x = xs[i], y = ys[i], low = 0x0F0F0F0F, own = low << (i & 3);                  \
            T result = KEPT;                                                                       \
            if ((x & 16) != 0)                                                                     \
                result = MERGED;                                                                   \
            out[i] = result;                                                                       \
        }                                                                                          \
    }                                                                                              \
    static uniform bool NAME() {                                                                   \
        uniform T xs[COUNT], ys[COUNT], out[COUNT];                                                \
        for (uniform int i = 0; i < COUNT; ++i) {                                                  \
            xs[i] = (uniform T)opaque(0x12345679) * (i + 3);                                       \
            ys[i] = (uniform T)opaque(0x6B5A4939) * (i + 5);                                       \
        }                                                                                          \
        NAME##Gang(xs, ys, out, opaque(COUNT));                                                    \
        for (uniform int i = 0; i < COUNT; ++i) {                                                  \
            const uniform T x = xs[i], y = ys[i], low = 0x0F0F0F0F, own = low << (i & 3);          \
            if (out[i] != ((x & 16) != 0 ? MERGED : KEPT))                                         \
                return false;                                                                      \
        }                                                                                          \
        return true;                                                                               \
    }

#define SIGN 0x80000000u

#define TESTS(X)                                                                                   \
    X(keepsFirst, uint32, (x & low) | (y & ~low), x)                                               \
    X(keepsSecond, uint32, (x & low) | (y & ~low), y)                                              \
    X(keepsFirstSwapped, uint32, (y & ~low) | (x & low), x)                                        \
    X(keepsSecondSwapped, uint32, (y & ~low) | (x & low), y)                                       \
    X(keepsSelector, uint32, (x & low) | (y & ~low), low)                                          \
    X(keepsZero, uint32, (x & low) | (y & ~low), 0)                                                \
    X(byXor, uint32, y ^ ((x ^ y) & low), x)                                                       \
    X(selectorForEachLane, uint32, (x & own) | (y & ~own), x)                                      \
    X(wideKeepsFirst, uint64, (x & low) | (y & ~low), x)                                           \
    X(wideKeepsSecond, uint64, (x & low) | (y & ~low), y)                                          \
    X(signKeepsMagnitude, uint32, (x & ~SIGN) | (y & SIGN), x)                                     \
    X(signKeepsSign, uint32, (x & ~SIGN) | (y & SIGN), y)

TESTS(TEST)

export uniform int check() {
    uniform int number = 0;
#define RUN(NAME, T, MERGED, KEPT)                                                                 \
    ++number;                                                                                      \
    if (!NAME())                                                                                   \
        return number;
    TESTS(RUN)
    return 0;
}
