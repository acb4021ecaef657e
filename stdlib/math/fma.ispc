// a b + c with one rounding, on every target. Without the instruction it follows Boldo and Melquiond: a result that is
// first rounded to odd, with at least two digits to spare, can be rounded again without harm.

// a + b - sum, where `sum` is a + b rounded. It is exact.
template <Reals T> inline T __sum_error(T a, T b, T sum) {
    const T ofB = sum - a;
    return (a - (sum - ofB)) + (b - ofB);
}

// a + b if that is exact, and otherwise the neighbour whose last digit is 1.
template <Reals T> inline T __sum_rounded_to_odd(T a, T b) {
    const T sum = a + b, error = __sum_error(a, b, sum);
    const __uint_of(T) isTooLarge = (intbits(sum) ^ intbits(error)) >> (8 * sizeof(uniform T) - 1);
    return select(abs(error) > 0, __from_bits((intbits(sum) - isTooLarge) | 1), sum);
}

// The upper 26 digits of x, rounded so that the rest has only 26 too.
template <Double T> inline T __upper_half(T x) {
    const T spread = x * (0x1p27d + 1);
    return spread - (spread - x);
}

// a b - product, where `product` is a b rounded. This is Dekker's method, which costs more than __product_error.
template <Double T> inline T __exact_product_error(T a, T b, T product) {
    const T a1 = __upper_half(a), a2 = a - a1, b1 = __upper_half(b), b2 = b - b1;
    return (((a1 * b1 - product) + a1 * b2) + a2 * b1) + a2 * b2;
}

// Two parts whose sum rounds as a b + c does, if nothing overflows or underflows on the way.
template <Double T> inline T<2> __fma_parts(T a, T b, T c) {
    const T product = a * b, sum = product + c;
    return {sum, __sum_rounded_to_odd(__sum_error(product, c, sum), __exact_product_error(a, b, product))};
}

// For any arguments, by scaling them to about 1.
noinline unmasked uniform double __fma_of_extremes(uniform double a, uniform double b, uniform double c) {
    if (!isfinite(a) || !isfinite(b) || a == 0 || b == 0)
        return a * b + c;
    if (!isfinite(c))
        return c + c;
    if (c == 0)
        return a * b;
    uniform int aExponent, bExponent, cExponent;
    const uniform double aDigits = frexp(a, &aExponent), bDigits = frexp(b, &bExponent), cDigits = frexp(c, &cExponent);
    const uniform int exponent = aExponent + bExponent;
    if (cExponent - exponent > 60)
        return c;
    // Of a c that lies far below the product's last digit, only the sign counts.
    const uniform double<2> parts = __fma_parts(aDigits, bDigits, ldexp(cDigits, max(cExponent - exponent, -200)));
    const uniform double sum = parts.x + parts.y, result = ldexp(sum, exponent);
    if (abs(result) > __least_normal(a))
        return result;

    // A subnormal result was rounded twice. That is wrong if `sum` lay halfway, and the exact value on the other side.
    const uniform double excess = sum - ldexp(result, -exponent), other = ldexp(sum + excess, exponent);
    const uniform bool isHalfway = ldexp(other, -exponent) == sum + excess;
    return isHalfway && excess * __sum_error(parts.x, parts.y, sum) > 0 ? other : result;
}

template <Double T> inline T __fma_by_parts(T a, T b, T c) {
    const T<2> parts = __fma_parts(a, b, c);
    const T product = a * b;
    const __like(bool, T) hasZero = a == 0 || b == 0;
    T result = select(hasZero, product + c, parts.x + parts.y);
    // An overflow anywhere leaves the result infinite or NaN.
    const __like(bool, T) isExtreme = !hasZero && !(abs(product) > 0x1p-900d && isfinite(result));
    if (@llvm.expect(__any(isExtreme), false)) {
        if (__is_varying(T)) {
            if (isExtreme)
                foreach_active (lane)
                    result = __fma_of_extremes(extract(a, lane), extract(b, lane), extract(c, lane));
        } else {
            result = __fma_of_extremes(a, b, c);
        }
    }
    return result;
}

template <Floats T> __attribute__((fallback)) inline T fma(T a, T b, T c) {
    if (__is_same(T, float16) ? __has_feature_x86("avx512fp16") : __has_feature_x86("fma"))
        return @llvm.fma(a, b, c);
    else if (__is_same(T, double))
        return __fma_by_parts(a, b, c);
    else // The wider type holds the product exactly.
        return (T)__sum_rounded_to_odd((__wider(T))a * (__wider(T))b, (__wider(T))c);
}
