// A uniform loop that is vectorised gives the bits of one call at a time, for the rare arguments too, and in place.
extern "C" uniform int opaque(uniform int value);

#define COUNT 301
static uniform float arguments[COUNT], results[COUNT];

#define CHECK(name, value)                                                                                             \
    static noinline uniform float name##Once(uniform float x) { return value; }                                        \
    static noinline void name##All(uniform float to[], const uniform float from[], uniform int count) {                \
        for (uniform int i = 0; i < count; ++i) {                                                                      \
            const uniform float x = from[i];                                                                           \
            to[i] = value;                                                                                             \
        }                                                                                                              \
    }                                                                                                                  \
    static uniform bool name() {                                                                                       \
        for (uniform int i = 0; i < COUNT; ++i)                                                                        \
            results[i] = arguments[i];                                                                                 \
        name##All(results, results, opaque(COUNT));                                                                    \
        for (uniform int i = 0; i < COUNT; ++i) {                                                                      \
            const uniform float wanted = name##Once(arguments[i]);                                                     \
            if (intbits(results[i]) != intbits(wanted) && !(isnan(results[i]) && isnan(wanted)))                       \
                return false;                                                                                          \
        }                                                                                                              \
        return true;                                                                                                   \
    }

CHECK(exponential, exp(x))
CHECK(logarithm, log(x))
CHECK(sine, sin(x) + cos(x))
CHECK(power, pow(x, x))
CHECK(guarded, x > 2 ? tanh(x) : atan(x))

export uniform int check() {
    const uniform float rare[] = {1e30f, -95.5f, 88.5f, 0, 1e-42f, floatbits(0x7f800000), floatbits(0x7fc00000)};
    for (uniform int i = 0; i < COUNT; ++i)
        arguments[i] = i % 13 == 5 ? rare[i % 7] : opaque(i - 40) / 16.0f;
    return exponential() && logarithm() && sine() && power() && guarded() ? 0 : 1;
}
