// Every half and every sRGB level converts both ways, and values between two of them round to the nearer.
#include "expect.isph"

static inline double value_of_half(int bits) {
    const int exponent = bits >> 10, fraction = bits & 0x3ff;
    return exponent == 0 ? fraction * 0x1p-24d : (1024 + fraction) * 0x1p-25d * (1ll << exponent);
}

static void halves() {
    foreach (bits = opaque(0) ... 0x7c00) {
        const float value = value_of_half(bits);
        EXPECT(half_to_float((uint16)bits) == value && half_to_float((uint16)(bits | 0x8000)) == -value);
        EXPECT(float_to_half(value) == bits && (uint16)float_to_half(-value) == (bits | 0x8000));
        if (bits >= 0x400)
            EXPECT(half_to_float_fast((uint16)bits) == value && float_to_half_fast(value) == bits);

        const double middle = (value_of_half(bits) + value_of_half(bits + 1)) / 2;
        EXPECT(float_to_half((float)middle) == bits + bits % 2 && intbits((float16)middle) == bits + bits % 2);
        // These round to the middle as floats, so going through float would be wrong.
        EXPECT(intbits((float16)(middle * (1 + 0x1p-40d))) == bits + 1);
        EXPECT(intbits((float16)(middle * (1 - 0x1p-40d))) == bits);
    }
    const uniform float infinity = half_to_float((uniform uint16)opaque(0x7c00));
    EXPECT(isinf(infinity) && float_to_half(infinity) == 0x7c00);
    EXPECT(float_to_half((uniform float)opaque(70000)) == 0x7c00);
    EXPECT(isnan(half_to_float((uint16)(0x7c01 + LANE))) && (float_to_half(infinity * 0) & 0x7fff) > 0x7c00);
}

static void srgb() {
    foreach (level = opaque(0) ... 255) {
        EXPECT(float_to_srgb8(srgb8_to_float(level)) == level);
        for (uniform int up = 0; up < 2; ++up) {
            const double coded = (level + 0.499d + 0.002d * up) / 255;
            const float linear = coded <= 0.04045d ? coded / 12.92d : pow((coded + 0.055d) / 1.055d, 2.4d);
            EXPECT(float_to_srgb8(linear) == level + up);
        }
    }
    const uniform float zero = opaque(0);
    EXPECT(float_to_srgb8(zero - 1) == 0 && float_to_srgb8(zero + 2) == 255 && float_to_srgb8(zero / zero) == 0);
    EXPECT(srgb8_to_float(opaque(-3)) == 0 && srgb8_to_float(255 + LANE) == 1);
}

static void srgb_levels(uniform int pattern) {
    const bool on = lanes_of(pattern);
    for (uniform int first = -2; first < 258; ++first) {
        const int level = (first + 2 + 37 * LANE) % 260 - 2;
        const double coded = clamp(level, 0, 255) / 255.0d;
        const float want = coded <= 0.04045d ? coded / 12.92d : pow((coded + 0.055d) / 1.055d, 2.4d);
        if (on)
            EXPECT(srgb8_to_float(level) == want);
        EXPECT(srgb8_to_float(first) == extract(want, 0));
    }
}

export uniform int check() {
    halves();
    srgb();
    for (uniform int pattern = 0; pattern < kPatterns; ++pattern)
        srgb_levels(pattern);
    return failure;
}
