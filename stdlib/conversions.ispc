// Formats for storage: half-precision bits and 8-bit sRGB.

template <Single T> inline T half_to_float(__like(uint16, T) bits) { return (T)float16bits(bits); }
template <Single T> inline __like(int16, T) float_to_half(T x) {
    return (__like(int16, T))intbits((__like(float16, T))x);
}

// Without F16C the fast forms are right only for the normal numbers of the half format.
template <Single T> inline T half_to_float_fast(__like(uint16, T) bits) {
    if (__has_feature_x86("f16c") || __option("reproducible")) {
        return half_to_float(bits);
    } else {
        const __uint_of(T) wide = bits;
        return floatbits(((wide & 0x8000u) << 16) | ((wide & 0x7fffu) << 13)) * 0x1p112;
    }
}

template <Single T> inline __like(int16, T) float_to_half_fast(T x) {
    if (__has_feature_x86("f16c") || __option("reproducible"))
        return float_to_half(x);
    else
        return (__like(int16, T))((signbits(x) >> 16) | ((intbits(abs(x) * 0x1p-112) + 0x1000u) >> 13));
}

// The sRGB level of a number that is past the straight part of the curve, plus a half.
template <Single T> inline T __curved_level(T linear) {
    if (__is_varying(T) && __has_feature_x86("avx2") && !__option("reproducible")) {
        // linear = m 2^k, with m in [0.75, 1.5). A permutation looks up the power of 2^k.
        const __uint_of(T) field = (intbits(linear) + 0x400000u) >> 23;
        const T m = __from_bits(intbits(linear) + intbits((T)1) - (field << 23));
        return __gamma_series(m) * __srgb_octaves[field & 15] + (0.5 - 0.055 * 255);
    } else {
        return __srgb_series(sqrt(sqrt(linear))) + 0.5;
    }
}

// NaN gives 0.
template <Single T> inline __like(int32, T) float_to_srgb8(T x) {
    const T linear = clamp(x, (T)0, (T)1);
    return (__like(int32, T))select(linear < 0.0031308, linear * (12.92 * 255) + 0.5, __curved_level(linear));
}

template <Single T> inline T srgb8_to_float(__like(int32, T) level) {
    const __like(int32, T) index = clamp(level, (__like(int32, T))0, (__like(int32, T))255);
    if (__is_varying(T) && !__has_feature_x86("avx512f")) {
        // Four indices reach a scalar register together, which makes scalar loads quicker than a gather.
        const uint8 bytes = select(__active, (uint8)index, (uint8)0);
        const uniform uint32 *uniform words = (const uniform uint32 *uniform)&bytes;
        T result = 0;
#pragma unroll
        for (uniform int lane = 0; lane < programCount; ++lane)
            result = insert(result, lane, __srgb_levels[words[lane / 4] >> lane % 4 * 8 & 0xff]);
        return result;
    } else {
        return __srgb_levels[index];
    }
}
