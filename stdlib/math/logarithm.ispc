// The logarithms, which take x = m 2^k, with m near 1.

// {m - 1, k}, with m in [0.75, 1.5).
template <Reals T> inline T<2> __log_parts(T x) {
    T<2> parts;
    if (__is_varying(T) && __has_avx512_maths) {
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

// Where k and f cancel, their sum is exact.
template <Reals T> inline T __log2(T x) {
    const uniform T ofE = (uniform T)0x1.71547652b82fep0d, ofELessOne = (uniform T)0x1.c551d94ae0bf8p-2d;
    const T<2> parts = __log_parts(x);
    const T f = parts.x, k = parts.y;
    return (k + f) + (f * ofELessOne + __log_tail(f) * ofE);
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
