// Values are spread over the elements of an array of structs, by shuffles that leave the other fields' lanes undefined.
// targets: avx2-i32x8 avx512skx-x16 avx512skx-x32 avx512skx-x64
extern "C" uniform int opaque(uniform int value);

#define ELEMENTS 65

// Field 1 of the first COUNT elements becomes VALUE, which may use the field's old value `x`.
#define TEST(NAME, T, FIELDS, COUNT, VALUE)                                                        \
    static noinline void NAME##Gang(uniform T data[][FIELDS]) {                                    \
        foreach (i = 0 ... COUNT) {                                                                \
            const T x = data[i][1];                                                                \
            data[i][1] = VALUE;                                                                    \
        }                                                                                          \
    }                                                                                              \
    static uniform bool NAME() {                                                                   \
        uniform T data[ELEMENTS][FIELDS];                                                          \
        for (uniform int k = 0; k < opaque(ELEMENTS * FIELDS); ++k)                                \
            data[k / FIELDS][k % FIELDS] = 997 * k;                                                \
        NAME##Gang(data);                                                                          \
        for (uniform int k = 0; k < opaque(ELEMENTS * FIELDS); ++k) {                              \
            const uniform T x = 997 * k;                                                           \
            const uniform T wanted = k % FIELDS == 1 && k / FIELDS < COUNT ? VALUE : x;            \
            if (data[k / FIELDS][k % FIELDS] != wanted)                                            \
                return false;                                                                      \
        }                                                                                          \
        return true;                                                                               \
    }

TEST(quotients, int, 4, 3, (x & 0xFFFF) / 255)
TEST(remainders, int, 4, 9, x % 255)
TEST(manyGangs, int, 4, ELEMENTS, max(x, 5000))
TEST(eightFields, int, 8, 5, x + 1)
TEST(fewBytes, uint8, 3, 2, x + 1)
TEST(manyBytes, uint8, 2, ELEMENTS, x ^ 1)

export uniform int check() {
    const uniform bool passed[] = {quotients(), remainders(), manyGangs(), eightFields(), fewBytes(), manyBytes()};
    for (uniform int test = 0; test < 6; ++test)
        if (!passed[test])
            return 1 + test;
    return 0;
}
