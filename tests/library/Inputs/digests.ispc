// Prints a digest of the bits that each operation gives, NaNs included, and fails if its uniform form differs from its
// varying one. T is the floating-point type of the operands.

#define COUNT 2048

static uniform T operands[3][COUNT];
static uniform uint64 ofVarying[COUNT], ofUniform[COUNT], ofConstants[2];
static uniform int failure = 0;

static uniform uint64 mix(uniform uint64 x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
    x = (x ^ x >> 27) * 0x94d049bb133111ebull;
    return x ^ x >> 31;
}

// Special values, any bits at all, and everyday numbers. They come in short runs, so that a narrow gang takes the common
// path where a wide one takes the rare path.
static void chooseOperands() {
    const uniform uint64 one = intbits((uniform T)1), step = intbits((uniform T)2) - one;
    const uniform uint64 infinity = intbits((uniform T)INFINITY), sign = infinity + step;
    const uniform uint64 special[8] = {0, 1, one, one - step, infinity - 1, infinity, infinity + 5, sign - 9};
    for (uniform int operand = 0; operand < 3; ++operand) {
        for (uniform int i = 0; i < COUNT; ++i) {
            const uniform uint64 random = mix(3 * i + operand + 1);
            const uniform uint64 everyday = one - 8 * step + (random >> 1) % ((i / 4 % 3 == 0 ? 80 : 16) * step);
            const uniform uint64 size = i < 512 ? special[i >> 3 * operand & 7] : i / 4 % 7 == 0 ? random : everyday;
            uniform uint64 bits = (size & (sign - 1)) | (random & 1) * sign;
            memcpy(&operands[operand][i], &bits, sizeof(uniform T));
        }
    }
}

static noinline void report(uniform int line) {
    uniform uint64 digest = mix(mix(ofConstants[0]) + ofConstants[1]);
    for (uniform int i = 0; i < COUNT; ++i) {
        digest = mix(digest + ofVarying[i]);
        if (ofVarying[i] != ofUniform[i])
            failure = line;
    }
    print("line %: %\n", line, digest);
}

#define FRACTION(variability)                                                                                          \
    static inline variability T fraction(variability T x) {                                                            \
        variability int exponent;                                                                                      \
        const variability T digits = frexp(x, &exponent);                                                              \
        return digits + exponent;                                                                                      \
    }
FRACTION(uniform)
FRACTION(varying)

template <typename U> inline U horner(U x, U y) {
    U sum = y;
    for (uniform int i = 0; i < 5; ++i)
        if (sum != x)
            sum = sum * x + y;
    return sum;
}

template <typename U> inline U<3> vector(U x, U y, U z) {
    const U<3> v = {x, y, z};
    return v;
}

// The last two blocks have operands that the optimiser sees.
#define INTEGER(result)                                                                                                \
    {                                                                                                                  \
        foreach (i = 0 ... COUNT) {                                                                                    \
            const T x = operands[0][i], y = operands[1][i], z = operands[2][i];                                        \
            ofVarying[i] = result;                                                                                     \
        }                                                                                                              \
        for (uniform int i = 0; i < COUNT; ++i) {                                                                      \
            const uniform T x = operands[0][i], y = operands[1][i], z = operands[2][i];                                \
            ofUniform[i] = result;                                                                                     \
        }                                                                                                              \
        {                                                                                                              \
            uniform T x = 1.7, y = 3, z = -0.3;                                                                        \
            ofConstants[0] = result;                                                                                   \
        }                                                                                                              \
        {                                                                                                              \
            uniform T x = -5e9, y = 0, z = 77;                                                                         \
            ofConstants[1] = result;                                                                                   \
        }                                                                                                              \
        report(__LINE__);                                                                                              \
    }
#define FLOATING(result) INTEGER(intbits(result))

static noinline void arithmetic() {
    FLOATING(x * y + z)
    FLOATING(-(x - y) / z * -1)
    FLOATING(y / y - 0 * x)
    FLOATING(horner(x, y))
    FLOATING(fma(x, y, z))
    FLOATING(min(x, y))
    FLOATING(max(-x, abs(y)))
    FLOATING(clamp(x, y, z))
    FLOATING(copysign(x, y * z))
    FLOATING(lerp(x, y, z))
    FLOATING(length(vector(x, y, z)))
    FLOATING(normalize(vector(x, y, z)).y)
    FLOATING(cross(vector(x, y, z), vector(z, x, y)).x)
    FLOATING((uint8)x / 255.0f)
}

static noinline void conversions() {
    INTEGER((int8)x)
    INTEGER((int32)x)
    INTEGER((uint32)x)
    INTEGER((int64)x)
    INTEGER((uint64)x)
    INTEGER((int32)x << (int32)y)
    INTEGER((int32)x >> (int32)y)
    INTEGER((uint64)x >> (uint64)y)
    INTEGER((int32)x * 1103515245 > (int32)x)
    FLOATING((T)((uint64)x * 0x1234567ull))
    FLOATING((T)((uint32)x * 0x1234567u))
    FLOATING((float16)x)
    FLOATING((float)x)
    FLOATING((double)x)
    INTEGER(float_to_half_fast((float)x))
    FLOATING(half_to_float_fast((uint16)intbits(x)))
    INTEGER(float_to_srgb8((float)x))
}

static noinline void roots() {
    FLOATING(round(x))
    FLOATING(floor(x))
    FLOATING(ceil(x))
    FLOATING(trunc(x))
    FLOATING(fmod(x, y))
    FLOATING(ldexp(x, (int)y))
    FLOATING(fraction(x))
    FLOATING(sqrt(x))
    FLOATING(rcp(x))
    FLOATING(rsqrt(x))
    FLOATING(rcp_fast((float)x))
    FLOATING(rsqrt_fast((float)x))
    FLOATING(hypot(x, y))
}

// The functions on float16 are those on float.
#ifndef HALF
static noinline void exponentials() {
    FLOATING(cbrt(x))
    FLOATING(exp(x))
    FLOATING(exp2(x))
    FLOATING(expm1(x))
    FLOATING(log(x))
    FLOATING(log2(x))
    FLOATING(log10(x))
    FLOATING(log1p(x))
    FLOATING(pow(x, y))
    FLOATING(pow(x, (uniform T)3))
}

static noinline void trigonometry() {
    FLOATING(sin(x))
    FLOATING(cos(x))
    FLOATING(tan(x))
    FLOATING(asin(x))
    FLOATING(acos(x))
    FLOATING(atan(x))
    FLOATING(atan2(x, y))
    FLOATING(sinh(x))
    FLOATING(cosh(x))
    FLOATING(tanh(x))
    FLOATING(erf(x))
    FLOATING(erfc(x))
}
#endif

export uniform int check() {
    chooseOperands();
    arithmetic();
    conversions();
    roots();
#ifndef HALF
    exponentials();
    trigonometry();
#endif
    return failure;
}
