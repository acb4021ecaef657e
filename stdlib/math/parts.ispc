// Taking floating-point numbers apart and putting them together.
//
// Throughout the maths library, a short vector carries two results, and rare arguments are put right after the event,
// in a block that `@llvm.expect` keeps out of the way.

// Whether an algorithm may use these instructions, with which it gives other bits than without.
static const uniform bool __has_fma = __has_feature_x86("fma") && !__option("disable-fma");
static const uniform bool __has_avx512_maths = __has_feature_x86("avx512f") && !__option("reproducible");
// Whether one instruction looks up a whole gang in a table of 32 floats.
static const uniform bool __has_quick_tables = __has_avx512_maths && programCount >= 16;

// Of the argument's type: the digits after the point, and the exponent's bias.
template <Reals T> inline uniform int __digits(T) { return __is_same(T, float) ? 23 : 52; }
template <Reals T> inline uniform int __bias(T) { return __is_same(T, float) ? 127 : 1023; }

// Adding this rounds a small number to a whole one, which is left in the sum's low bits.
template <Reals T> inline uniform T __shifter(T) { return __is_same(T, float) ? 0x1.8p23 : 0x1.8p52; }

template <Reals T> inline uniform T __least_normal(T) {
    return (uniform T)(__is_same(T, float) ? 0x1p-126d : 0x1p-1022d);
}

template <Reals T> inline T __flip_sign(T x, __uint_of(T) sign) { return __from_bits(intbits(x) ^ sign); }

// 2^n, for a whole n in the range of normal numbers.
template <Reals T> inline T __power_of_two(T n) {
    return __from_bits(intbits(n + (__shifter(n) + __bias(n))) << __digits(n));
}

// a * b - product, where `product` is a * b rounded. Without FMA it is exact for floats, and nearly so for doubles.
template <Reals T> inline T __product_error(T a, T b, T product) {
    if (__has_fma) {
        return @llvm.fma(a, b, -product);
    } else {
        const __uint_of(T) upper = (__uint_of(T))(__is_same(T, float) ? ~0xfffull : ~0x7ffffffull);
        const T a1 = __from_bits(intbits(a) & upper), a2 = a - a1;
        const T b1 = __from_bits(intbits(b) & upper), b2 = b - b1;
        return (((a1 * b1 - product) + a1 * b2) + a2 * b1) + a2 * b2;
    }
}

// {m, k} with x = m 2^k and m in [low, 2 low), for a positive normal x.
template <Reals T> inline T<2> __split_normal(T x, uniform T low) {
    const __uint_of(T) offset = intbits(x) - intbits(low);
    const __uint_of(T) exponent = offset >> __digits(x) << __digits(x);
    T k;
    if (__is_same(T, float)) {
        k = (__int_of(T))offset >> 23;
    } else {
        // Before AVX-512 there is no arithmetic shift or conversion of 64-bit lanes.
        k = __from_bits((offset >> 52) ^ intbits(0x1p52d + 2048)) - (0x1p52d + 2048);
    }
    return {__from_bits(intbits(x) - exponent), k};
}

// The same for any x. Where the logarithm is infinite or NaN, k is that.
template <Reals T> inline T<2> __split(T x, uniform T low) {
    const uniform T least = __least_normal(x), infinity = __greatest(x);
    T<2> parts = __split_normal(x, low);
    if (@llvm.expect(__any(intbits(x) - intbits(least) >= intbits(infinity) - intbits(least)), false)) {
        const __like(bool, T) isTiny = x < least;
        parts = __split_normal(isTiny ? x * 0x1p64 : x, low);
        const T k = isTiny ? parts.y - 64 : parts.y;
        const T ofSpecial = x == 0 ? -infinity : x * infinity + infinity;
        parts.y = x > 0 && x < infinity ? k : ofSpecial;
    }
    return parts;
}

template <Reals T> inline T frexp(T x, __like(int32, T) *uniform exponent) {
    const __uint_of(T) field = intbits(__greatest(x)), half = intbits((T)0.5);
    // The power, at the top of 32 bits. The two greatest exponents wrap round to just below that of zero, so one
    // comparison finds all three.
    const uniform int below = __is_same(T, float) ? 24 : 21;
    const __like(uint32, T) top = (__like(uint32, T))(intbits(x) << 1 >> (8 * sizeof(uniform T) - 32));
    const __like(int32, T) excess = top - ((__bias(x) - 1) << below);
    T fraction = __from_bits((intbits(x) & ~field) | half);
    __like(int32, T) power = excess >> below;
    if (@llvm.expect(__any(excess < (2 - __bias(x)) * (1 << below)), false)) {
        const __like(bool, T) isTiny = abs(x) < __least_normal(x), isSpecial = x == 0 || !isfinite(x);
        const __uint_of(T) normal = intbits(x * select(isTiny, (T)0x1p64, (T)1));
        power = (__like(int32, T))((normal & field) >> __digits(x)) - (__bias(x) - 1) - (isTiny ? 64 : 0);
        power = isSpecial ? 0 : power;
        fraction = select(isSpecial, x, __from_bits((normal & ~field) | half));
    }
    *exponent = power;
    return fraction;
}

template <Reals T> inline T ldexp(T x, __like(int32, T) n) {
    if (__is_varying(T) && __has_avx512_maths) {
        return __ispc_scale(x, (T)n);
    } else {
        const uniform int bias = __bias(x);
        if (@llvm.expect(__any(n > bias || n < 1 - bias), false)) {
            // A step down stops short of the subnormal numbers, so that only the last product rounds.
#pragma nounroll
            for (uniform int iteration = 0; iteration < 2; ++iteration) {
                const uniform int down = 2 - bias + __digits(x);
                const __like(int32, T) step = n > bias ? bias : n < 1 - bias ? down : 0;
                x *= __power_of_two((T)step);
                n -= step;
            }
            n = clamp(n, (__like(int32, T))(1 - bias), (__like(int32, T))bias);
        }
        return x * __from_bits((__uint_of(T))(__like(uint32, T))(n + bias) << __digits(x));
    }
}
