// The functions of <short_vec.isph> work on each element, at both variabilities.
#include "expect.isph"
#include <short_vec.isph>

// Uniform and varying estimates may come from different instructions.
#define EXPECT_EACH(call, scalar)                                                                                      \
    {                                                                                                                  \
        uniform float<3> onUniform;                                                                                    \
        float<3> onVarying;                                                                                            \
        {                                                                                                              \
            const uniform float<3> a = first, b = second;                                                              \
            onUniform = call;                                                                                          \
        }                                                                                                              \
        const float<3> a = first, b = second;                                                                          \
        onVarying = call;                                                                                              \
        compare(onUniform, onVarying, scalar, __LINE__);                                                               \
    }

static noinline void compare(uniform float<3> onUniform, float<3> onVarying, uniform float last, uniform int line) {
    record(abs(onUniform.z - last) <= 1e-3 * abs(last), line);
    for (uniform int i = 0; i < 3; ++i)
        record(abs(onUniform[i] - onVarying[i]) <= 1e-3 * abs(onVarying[i]), line);
}

export uniform int check() {
    const uniform float<3> first = {0.125 * opaque(1), 0.375 * opaque(1), 0.75 * opaque(1)}, second = {2, 0.25, 0.5};
    EXPECT_EACH(abs(-a), 0.75)
    EXPECT_EACH(min(a, b), 0.5)
    EXPECT_EACH(max(a, b), 0.75)
    EXPECT_EACH(clamp(a, b, b + 0.125), 0.625)
    EXPECT_EACH(round(a) + 2 * floor(a + 3) + 16 * ceil(a) + 32 * trunc(a - 3), -41)
    EXPECT_EACH(rcp(a) + rcp_fast(b), 3.33333)
    EXPECT_EACH(sqrt(a) + rsqrt(b) + rsqrt_fast(a), 3.43494)
    EXPECT_EACH(fmod(a, b), 0.25)
    EXPECT_EACH(cos(a), 0.731689)
    EXPECT_EACH(atan2(a, b), 0.982794)
    EXPECT_EACH(pow(a, b), 0.866025)
    EXPECT_EACH(log(a), -0.287682)

    const uniform double<2> odd = {1.0d / opaque(0), 1};
    const double<2> spread = odd - odd;
    EXPECT(isinf(odd).x && !isinf(odd).y && isfinite(odd).y && isnan(spread).x && !isnan(spread).y);
    const uniform int<2> left = {1, 2}, right = {3, 4};
    EXPECT(select(isinf(odd), left, right).x == 1 && select(isinf(odd), left, right).y == 4);
    EXPECT(select(opaque(0) == 1, left, right).x == 3 && (abs<int, 2>(left - right)).y == 2);
    return failure;
}
