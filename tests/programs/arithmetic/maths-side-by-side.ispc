// Calls of one maths function that run side by side give the bits of single calls, when only one has a rare argument.
// The values that live across the rare path survive it.
extern "C" uniform int opaque(uniform int value);

#define CHECK(name, T, value)                                                                                          \
    static noinline T name##Once(T x) { return value; }                                                                \
    static inline T name##Inline(T x) { return value; }                                                                \
    static noinline void name##Three(T results[], T a, T b, T c) {                                                     \
        const T kept = a + b, first = name##Inline(a), second = name##Inline(b), third = name##Inline(c);              \
        results[0] = first;                                                                                            \
        results[1] = second;                                                                                           \
        results[2] = third;                                                                                            \
        results[3] = name##Inline(second);                                                                             \
        results[4] = kept;                                                                                             \
    }                                                                                                                  \
    static uniform bool name(uniform T rare, uniform int which) {                                                      \
        T given[3], found[5];                                                                                          \
        for (uniform int k = 0; k < 3; ++k)                                                                            \
            given[k] = k == which && programIndex == 1 ? rare : (programIndex + k + 1) / (T)opaque(7);                 \
        name##Three(found, given[0], given[1], given[2]);                                                              \
        const T wanted[] = {name##Once(given[0]), name##Once(given[1]), name##Once(given[2]),                          \
                            name##Once(name##Once(given[1])), given[0] + given[1]};                                    \
        for (uniform int k = 0; k < 5; ++k)                                                                            \
            if (any(found[k] != wanted[k] && !(isnan(found[k]) && isnan(wanted[k]))))                                  \
                return false;                                                                                          \
        return true;                                                                                                   \
    }

CHECK(exponential, float, exp(x))
CHECK(logarithm, float, log(x))
CHECK(sine, float, sin(x))
CHECK(gamma, float, pow(x, 2.2f))
CHECK(longCosine, double, cos(x))
CHECK(longExponential, double, exp(x))

export uniform int check() {
    const uniform float rare[] = {1e30f, -95.5f, -720, -2000, 88.5f, 0, 1e-42f, floatbits(0x7fc00000)};
    for (uniform int i = 0; i < 24; ++i) {
        const uniform float x = rare[i / 3];
        const uniform int which = i % 3;
        if (!(exponential(x, which) && logarithm(x, which) && sine(x, which) && gamma(x, which) &&
              longCosine(x, which) && longExponential(x, which)))
            return 1 + i;
    }
    // The subnormal results of a gang are within one place of those of scalar code, which gets them by products.
    for (uniform int i = 0; i < 4000; ++i) {
        const uniform float x = -86 - i / 200.0f;
        const uniform double y = x * 2.0d - 534;
        if (any(abs((int)(intbits(exponentialOnce(x)) - intbits(exp(x)))) > 1 ||
                abs((int64)(intbits(longExponentialOnce(y)) - intbits(exp(y)))) > 1))
            return 30;
    }
    return 0;
}
