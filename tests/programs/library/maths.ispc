// What tests/library/accuracy.test leaves out: masks, constants, frexp, the estimates and float16.
#include "expect.isph"

#define EXPECT_NEAR(got, want, tolerance) EXPECT(abs((double)(got) - (want)) <= (tolerance) * abs(want))

template <typename T> static noinline void split(T least, uniform int leastExponent) {
    int exponent = 99;
    if (LANE != 1)
        EXPECT(frexp((T)-6 * (T)(1 << LANE % 4), &exponent) == (T)-0.75);
    EXPECT(exponent == (programIndex == 1 ? 99 : 3 + programIndex % 4));
    EXPECT(frexp(least, &exponent) == (T)0.5 && exponent == leastExponent);
    const T zero = (T)opaque(0);
    EXPECT(signbits(frexp(-zero, &exponent)) != 0 && frexp(zero, &exponent) == zero && exponent == 0);
    EXPECT(isinf(frexp((T)1 / zero, &exponent)) && isnan(frexp(zero / zero, &exponent)));
}

// Lanes have consecutive exponents, so the gangs at each end of the range mix rare numbers with ordinary ones.
template <typename T> static noinline void split_every_exponent(uniform int least, uniform int greatest) {
    foreach (power = least + 2 ... greatest + 1) {
        const T fraction = power % 2 == 0 ? (T)0.625 : (T)-0.875, x = ldexp(fraction, power);
        int exponent;
        EXPECT(frexp(x, &exponent) == fraction && exponent == power);
    }
    for (uniform int power = least + 2; power <= greatest; ++power) {
        uniform int exponent;
        EXPECT(frexp(ldexp((uniform T)-0.875, power), &exponent) == (uniform T)-0.875 && exponent == power);
    }
}

static void under_a_mask() {
    const float x = LANE % 2 == 0 ? 1e9 : -1;
    float sine = 5, cosine = 5, logarithm = 5, rest = 5, power = 5;
    if (x > 0) {
        sincos(x, &sine, &cosine);
        logarithm = log(x);
        rest = fmod(x, 7.0f);
        power = pow(x, 0.25f * (1 + programIndex % 2));
        EXPECT_NEAR(sine, 0.5458434494486996d, 3e-7);
        EXPECT_NEAR(cosine, 0.8378871813639024d, 3e-7);
        EXPECT_NEAR(logarithm, 20.72326583694641d, 3e-7);
        EXPECT_NEAR(power, 177.82794100389228d, 3e-7);
        EXPECT(rest == 6);
    }
    EXPECT(x > 0 || (sine == 5 && cosine == 5 && logarithm == 5 && rest == 5 && power == 5));
}

static void exact_and_constant() {
    const float zero = opaque(0), x = -1 - LANE % 4;
    EXPECT(exp(zero) == 1 && cos(zero) == 1 && cosh(zero) == 1 && log(zero + 1) == 0 && log10(zero + 1000) == 3);
    EXPECT(pow(zero + 2, x) == 1.0f / (2 << programIndex % 4));
    EXPECT(pow(x, 0) == 1 && pow(x, 1) == x && pow(x, 2) == x * x && pow(x, 5) == x * x * x * x * x);
    EXPECT(pow(x * x, 0.5) == -x && pow(x / zero, 0.5) == 1 / zero && signbits(pow(-zero, 0.5)) == 0);
    EXPECT_NEAR(exp(1.0d), 2.718281828459045d, 4e-16);
    EXPECT_NEAR(pow(2.0f, 0.25f), 1.189207115002721d, 3e-7);
    EXPECT_NEAR(rcp_fast(x), 1.0d / x, 4e-4);
    EXPECT_NEAR(rsqrt_fast((double)(x * x)), -1.0d / x, 4e-4);
}

#define EXPECT_ROUNDED(function) EXPECT(function(h) == (float16)function((float)h))

static void halves() {
    const float16 h = (float16)(LANE % 8 + 1) / 9.0f16, two = (float16)opaque(2);
    EXPECT_ROUNDED(sqrt);
    EXPECT_ROUNDED(rsqrt);
    EXPECT_ROUNDED(rcp);
    EXPECT_ROUNDED(round);
    EXPECT_ROUNDED(acos);
    EXPECT_ROUNDED(exp);
    EXPECT_ROUNDED(log10);
    EXPECT(pow(two, two + two) == 16.0f && fmod(two + h, two) == (two + h) - two && ldexp(h, 3) == h * 8.0f16);
    EXPECT_NEAR(atan2(two, -two), 2.356194490192345d, 1e-3);
    float16 sine, cosine;
    sincos(two, &sine, &cosine);
    EXPECT_NEAR(sine, 0.9092974268256817d, 1e-3);
    EXPECT_NEAR(cosine, -0.4161468365471424d, 1e-3);
}

export uniform int check() {
    split<float16>(0x1p-24f16, -23);
    split<float>(0x1p-149, -148);
    split<double>(0x1p-1074d, -1073);
    split_every_exponent<float>(opaque(-148), 128);
    split_every_exponent<double>(opaque(-1073), 1024);
    under_a_mask();
    exact_and_constant();
    halves();
    return failure;
}
