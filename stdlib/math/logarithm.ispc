// Logarithms and powers. All take x = m 2^k, with m near 1.

// {m - 1, k}, with m in [0.75, 1.5).
template <Reals T> inline T<2> __log_parts(T x) {
    T<2> parts;
    if (__is_varying(T) && __has_feature_x86("avx512f")) {
        parts.x = __ispc_significand(x);
        parts.y = __ispc_exponent(x) - __ispc_exponent(parts.x);
    } else {
        parts = __split(x, 0.75);
    }
    parts.x -= 1;
    return parts;
}

// log(1 + f) - f
template <Reals T> inline T __log_tail(T f) {
    if (__is_same(T, float)) {
        return (f * f) * __log_series(f);
    } else {
        const T s = f / (2 + f), z = s * s;
        return s * (z * __atanh_series(z) - f);
    }
}

template <Reals T> inline T __log(T x) {
    const T<2> parts = __log_parts(x);
    return parts.y * (uniform T)0x1.62e42fefa39efp-1d + (parts.x + __log_tail(parts.x));
}

template <Reals T> inline T __log10(T x) {
    const uniform bool isFloat = __is_same(T, float);
    const uniform T ofTwo = (uniform T)(isFloat ? 0x1.344p-2d : 0x1.34413509f78p-2d);
    const uniform T ofTwoLow = (uniform T)(isFloat ? 0x1.3509f8p-18d : 0x1.fef311f12b358p-46d);
    const uniform T ofE = (uniform T)0x1.bcb7b1526e50ep-2d;
    const uniform T ofELow = (uniform T)(isFloat ? -0x1.5b235ep-27d : 0x1.95355baaafad3p-57d);
    const T<2> parts = __log_parts(x);
    const T f = parts.x, k = parts.y;
    return k * ofTwo + (f * ofE + (__log_tail(f) * ofE + (f * ofELow + k * ofTwoLow)));
}

template <Reals T> inline T __log1p(T x) {
    const T sum = 1 + x;
    const T<2> parts = __log_parts(sum);
    // What rounding the sum lost. It is NaN only where the result is not finite.
    const T lost = min((x - (sum - 1)) / sum, (T)1);
    const T result = parts.y * (uniform T)0x1.62e42fefa39efp-1d + (parts.x + (__log_tail(parts.x) + lost));
    return sum == 1 ? x : result;
}

// The sum of `sum`'s two parts and a term no greater than the first.
template <Reals T> inline T<2> __add_exactly(T<2> sum, T term) {
    const T high = sum.x + term;
    const T<2> result = {high, sum.y + ((sum.x - high) + term)};
    return result;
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
    const T withSign = __flip_sign(size == 1 || y == 0 ? (T)1 : ofSize, select(isWhole && !isEven, signbits(x), (__uint_of(T))0));
    return select(x < 0 && x > -infinity && !isWhole, infinity * 0, withSign);
}

// A shorter __long_log for floats with FMA, whose second part can be a hundredth of the first.
template <Single T> inline T<2> __loose_log(T x) {
    const T<2> parts = __split(x, 0x1.6a09e6p-1);
    const T f = parts.x - 1, k = parts.y, half = 0.5 * f;
    const T inverse = 1 / (1 + half), u = f * inverse, z = u * u;
    const T uLow = @llvm.fma(-u, half, f - u) * inverse;
    const T high = @llvm.fma(k, (T)__ln2_high(x), u);
    const T low = (@llvm.fma(k, (T)__ln2_high(x), -high) + u) + (k * __ln2_low(x) + uLow);
    const T<2> sum = {high, (u * z) * __loose_log_series(z) + (low + (0.25 * z) * uLow)};
    return sum;
}

template <Reals T> inline T __pow(T x, T y) {
    T exponent, shifted, p;
    if (__option("math-lib=fast")) {
        exponent = y * __log(abs(x));
        shifted = __shifted_doublings(exponent);
        const T r = exponent - (shifted - __shifter(x)) * (uniform T)0x1.62e42fefa39efp-1d;
        p = 1 + r * __exp_series(r);
    } else if (__is_same(T, float) && __has_fma) {
        const T<2> logarithm = __loose_log(abs(x));
        exponent = y * (logarithm.x + max(logarithm.y, (T)-1));
        shifted = __shifted_doublings(exponent);
        const T n = shifted - __shifter(x);
        const T r = @llvm.fma(y, logarithm.y, @llvm.fma(y, logarithm.x, n * -__ln2_high(x))) - n * __ln2_low(x);
        p = 1 + __expm1_reduced(r);
    } else {
        const T<2> logarithm = __long_log(abs(x));
        exponent = y * logarithm.x;
        shifted = __shifted_doublings(exponent);
        const T low = __product_error(y, logarithm.x, exponent) + y * logarithm.y;
        const T n = shifted - __shifter(x);
        p = 1 + __expm1_reduced((exponent - n * __ln2_high(x)) + (low - n * __ln2_low(x)));
    }
    T result = __times_normal_power(p, shifted);
    if (@llvm.expect(__any(!(abs(exponent) < __exp_is_normal_within(x) && x > 0)), false))
        result = __pow_with_sign(x, y, __times_any_power(p, shifted - __shifter(x), exponent));
    return result;
}
