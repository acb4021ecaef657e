// pow(x, y) = exp(y log |x|). The product magnifies any error of the logarithm, which therefore needs extra digits.

// The sum of `sum`'s two parts and a term no greater than the first.
template <Reals T> inline T<2> __add_exactly(T<2> sum, T term) {
    const T high = sum.x + term;
    return {high, sum.y + ((sum.x - high) + term)};
}

// log(x) as a sum of two parts, good to about ten more digits than the type has.
template <Reals T> inline T<2> __long_log(T x) {
    const uniform T twoThirds = (uniform T)(2 / 3.0d);
    const uniform T twoThirdsLow = (uniform T)(__is_same(T, float) ? -0x1.555556p-26d : 0x1.5555555555555p-55d);
    const T<2> parts = __split(x, (uniform T)0x1.6a09e667f3bcdp-1d);
    const T f = parts.x - 1, k = parts.y;

    // log(m) = 2 atanh(s), where s = f / (2 + f) = (f - s f) / 2.
    const T inverse = 1 / (parts.x + 1), s = f * inverse;
    T residue;
    if (__has_fma) {
        residue = @llvm.fma(-s, f, f - 2 * s);
    } else {
        const T product = s * f;
        residue = ((f - 2 * s) - product) - __product_error(s, f, product);
    }
    const T z = s * s, cube = s * z;
    const T sLow = residue * inverse;
    const T rest = cube * (twoThirdsLow + z * __pow_series(z));

    T<2> sum = {k * __ln2_high(x), k * __ln2_low(x) + sLow * (2 + 2 * z)};
    sum = __add_exactly(sum, 2 * s);
    if (__is_same(T, float)) {
        return __add_exactly(sum, twoThirds * cube + rest);
    } else {
        const T term = twoThirds * cube;
        const T cubeLow = __product_error(s, z, cube) + s * __product_error(s, s, z);
        sum.y += __product_error((T)twoThirds, cube, term) + twoThirds * cubeLow;
        return __add_exactly(__add_exactly(sum, term), rest);
    }
}

// pow(x, y), given pow(|x|, y) but for the cases that are 1 whatever the other argument.
template <Reals T> inline T __pow_with_sign(T x, T y, T ofSize) {
    const __like(bool, T) isWhole = trunc(y) == y, isEven = trunc(0.5 * y) == 0.5 * y;
    const T infinity = __greatest(x), size = abs(x);
    const __uint_of(T) sign = select(isWhole && !isEven, signbits(x), (__uint_of(T))0);
    const T withSign = __flip_sign(size == 1 || y == 0 ? (T)1 : ofSize, sign);
    return select(x < 0 && x > -infinity && !isWhole, infinity * 0, withSign);
}

// Each way to reduce y log(a) gives {r, n + __shifter, about n log 2 + r}, with r as for exp.

template <Reals T> inline T<3> __reduce_power(T a, T y) {
    const T<2> logarithm = __long_log(a);
    const T exponent = y * logarithm.x;
    const T low = __product_error(y, logarithm.x, exponent) + y * logarithm.y;
    const T shifted = __shifted_doublings(exponent), n = shifted - __shifter(a);
    return {(exponent - n * __ln2_high(a)) + (low - n * __ln2_low(a)), shifted, exponent};
}

// With FMA, the small parts of a float's logarithm need no exact sums.
template <Single T> inline T<3> __reduce_power_fused(T a, T y) {
    const T<2> parts = __split(a, 0x1.6a09e6p-1);
    const T f = parts.x - 1, k = parts.y;
    const T u = f / (0.5 * parts.x + 0.5), z = u * u, cube = u * z;
    // u = 2 s. The quadratic is the slope of 2 atanh(u / 2) over the divisor, near enough.
    const T lostInDivision = @llvm.fma(-u, 0.5 * f, f - u) * (1 + u * (0.25 * u - 0.511));
    const T high = @llvm.fma(k, (T)__ln2_high(a), u);
    const T low = (@llvm.fma(k, (T)__ln2_high(a), -high) + u) + (k * __ln2_low(a) + lostInDivision);

    const T exponent = y * (high + cube * 0.0845);
    const T shifted = __shifted_doublings(exponent), n = shifted - __shifter(a);
    const T large = @llvm.fma(y, high, n * -__ln2_high(a)) - n * __ln2_low(a);
    return {@llvm.fma(y, cube * __loose_log_series(z) + low, large), shifted, exponent};
}

// log(m) = log(m c) - log(c), where a table has a c that brings m near 1, and the two parts of its logarithm.
template <varying Single T> inline T<3> __reduce_power_stepped(T a, T y) {
    const T m = __ispc_significand(a), k = __ispc_exponent(a);
    const __uint_of(T) step = intbits(m) >> 18 & 31;
    const T f = @llvm.fma(m, __step_inverses[step], (T)-1), z = f * f;
    const T whole = @llvm.fma(k, (T)__ln2_high(a), __step_logs[step]), high = whole + f;
    const T low = ((whole - high) + f) + @llvm.fma(k, (T)__ln2_low(a), __step_log_rests[step]);

    const T exponent = y * (high - 0.5 * z);
    const T shifted = __shifted_doublings(exponent), n = shifted - __shifter(a);
    const T large = @llvm.fma(y, high, n * -__ln2_high(a)) - n * __ln2_low(a);
    return {@llvm.fma(y, z * __stepped_log_series(f) + low, large), shifted, exponent};
}

// If |y| is at most 3, the ordinary logarithm of m is good enough, once y k has given up its whole part.
template <Single T> inline T<3> __reduce_small_power(T a, T y) {
    const T<2> parts = __log_parts(a);
    const T f = parts.x, k = parts.y;
    // The cubic is log2(1 + f) to within 0.001.
    const T doublings = y * (k + f * (1.449 + f * (f * 0.369 - 0.74)));
    const T shifted = doublings + __shifter(a), n = shifted - __shifter(a);
    const T r = @llvm.fma(y, __log_tail(f), @llvm.fma(y, f, @llvm.fma(y, k, -n) * 0x1.62e43p-1));
    return {r, shifted, doublings * 0x1.62e43p-1};
}

template <Reals T> inline T<3> __reduce_power_fast(T a, T y) {
    const T exponent = y * __log(a), shifted = __shifted_doublings(exponent);
    return {exponent - (shifted - __shifter(a)) * (uniform T)0x1.62e42fefa39efp-1d, shifted, exponent};
}

template <Reals T> inline T __pow(T x, T y) {
    const T a = abs(x);
    T<3> reduced;
    if (__option("math-lib=fast")) {
        reduced = __reduce_power_fast(a, y);
    } else if (__is_same(T, float) && __has_fma) {
        // A lane's result must not depend on the exponents of the others.
        if (__is_varying(T) && __has_quick_tables)
            reduced = __reduce_power_stepped(a, y);
        else if (__ispc_is_known_uniform(y) && abs(__first_lane(y)) <= 3)
            reduced = __reduce_small_power(a, y);
        else
            reduced = __reduce_power_fused(a, y);
    } else {
        reduced = __reduce_power(a, y);
    }
    const T r = reduced.x, shifted = reduced.y, exponent = reduced.z;
    const T p = 1 + __expm1_reduced(r);
    T result = __times_normal_power(p, shifted);
    if (@llvm.expect(__any(!(abs(exponent) < __exp_is_normal_within(x) && x > 0)), false))
        result = __pow_with_sign(x, y, __times_any_power(p, shifted, exponent));
    return result;
}
