// Rounding to whole numbers, and remainders. SSE2 has no instruction for rounding.

// Reproducible code has one NaN as the result of all arithmetic, the rounding instructions included. A product gives
// their emulation that NaN too.
template <Reals T> inline T __as_result(T x) {
    if (__option("reproducible"))
        return x * 1;
    else
        return x;
}

// Halves go to the even neighbour.
template <Reals T> inline T round(T x) {
    if (__has_feature_x86("sse4.1")) {
        return @llvm.roundeven(x);
    } else {
        const T size = abs(x), whole = __is_same(T, float) ? 0x1p23 : 0x1p52;
        return __as_result(__flip_sign(size < whole ? (size + whole) - whole : size, signbits(x)));
    }
}

template <Reals T> inline T floor(T x) {
    if (__has_feature_x86("sse4.1")) {
        return @llvm.floor(x);
    } else {
        const T nearest = round(x);
        return nearest > x ? nearest - 1 : nearest;
    }
}

template <Reals T> inline T ceil(T x) {
    if (__has_feature_x86("sse4.1"))
        return @llvm.ceil(x);
    else
        return __as_result(-floor(-x));
}

template <Reals T> inline T trunc(T x) {
    if (__has_feature_x86("sse4.1"))
        return @llvm.trunc(x);
    else
        return __as_result(__flip_sign(floor(abs(x)), signbits(x)));
}

// a - q b for a whole q that is at most one too great. It is exact if q is below 2^22, or for doubles with FMA 2^50.
template <Reals T> inline T __remainder_step(T a, T b, T q) {
    T rest;
    if (__has_fma) {
        rest = @llvm.fma(-q, b, a);
    } else {
        const T product = q * b;
        rest = (a - product) - __product_error(q, b, product);
    }
    return rest < 0 ? rest + b : rest;
}

// The remainder of any two sizes, by long division.
noinline unmasked uniform double __long_remainder(uniform double a, uniform double b) {
    if (!(a >= b && b > 0 && a < __greatest(a)))
        return a < b ? a : doublebits(0x7ff8000000000000ull);
    const uniform uint64 aExponent = max(intbits(a) >> 52, 1ull) - 1, bExponent = max(intbits(b) >> 52, 1ull) - 1;
    const uniform uint64 divisor = intbits(b) - (bExponent << 52);
    uniform uint64 rest = (intbits(a) - (aExponent << 52)) % divisor;
    for (uniform int64 left = aExponent - bExponent; left > 0; left -= 11)
        rest = (rest << min(left, 11ll)) % divisor;
    const uniform double lastDigit = doublebits(bExponent >= 52 ? (bExponent - 51) << 52 : 1ull << bExponent);
    return (uniform int64)rest * lastDigit;
}

// The remainder of a quotient that is too long for one step. Floats try again as doubles.
template <Reals T> noinline unmasked T __hard_remainder(T a, T b) {
    if (__is_same(T, float)) {
        return (T)fmod((__like(double, T))a, (__like(double, T))b);
    } else if (__is_varying(T)) {
        T rest = a;
        for (uniform uint64 left = packmask(!(a < b)); left != 0; left &= left - 1) {
            const uniform int lane = (uniform int)count_trailing_zeros(left);
            rest = programIndex == lane ? (T)__long_remainder(extract(a, lane), extract(b, lane)) : rest;
        }
        return rest;
    } else {
        return __long_remainder(a, b);
    }
}

template <Reals T> inline T fmod(T x, T y) {
    const T a = abs(x), b = abs(y), quotient = a / b;
    T rest = __remainder_step(a, b, trunc(quotient));
    // Near the greatest number, q b could overflow.
    const uniform T limit = __is_same(T, double) && __has_fma ? 0x1p50 : 0x1p22;
    __like(bool, T) isHard = !(quotient < limit && (a + b) * 2 < __greatest(x));
    if (@llvm.expect(__any(isHard), false)) {
        if (__is_varying(T))
            isHard = __active && isHard;
        rest = select(isHard, __hard_remainder(select(isHard, a, (T)0), select(isHard, b, (T)1)), rest);
    }
    return __flip_sign(abs(rest), signbits(x));
}
