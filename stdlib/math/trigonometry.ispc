// The circular functions, which take |x| = n pi/2 + r with |r| at most pi/4, and their inverses.

// The 64 bits of 1 / (2 pi) that start at bit `first` of the table.
inline uniform uint64 __turn_bits(uniform uint first) {
    return (uniform uint64)@llvm.fshl(__turns[first / 64], __turns[first / 64 + 1], (uniform uint64)first);
}

// {r, n modulo 4} for any x above 2^-10, by Payne and Hanek's method: of 1 / (2 pi), only the bits that neither give
// whole turns nor vanish are multiplied.
inline uniform double<2> __reduce_huge_angle(uniform double x) {
    const uniform uint64 digits = (intbits(x) & 0xfffffffffffffull) | 0x10000000000000ull;
    const uniform uint first = (uniform uint)(intbits(x) >> 52) - (1023 + 52 - 64);
    const uniform uint64 middle = __turn_bits(first + 64), product = digits * middle;
    const uniform uint64 low = product + __ispc_multiply_high(digits, __turn_bits(first + 128));
    const uniform uint64 carry = low < product ? 1 : 0;
    const uniform uint64 turns = digits * __turn_bits(first) + __ispc_multiply_high(digits, middle) + carry;

    // The signed fraction of a quarter turn, as a size with its leading digit at the top.
    const uniform uint64 sign = (uniform int64)(turns << 2) >> 63;
    const uniform uint64 size = (turns << 2 | low >> 62) ^ sign, zeros = count_leading_zeros(size | 1);
    const uniform uint64 leading = (uniform uint64)@llvm.fshl(size, (low << 2) ^ sign, zeros);
    const uniform uint64 quarterPi = 0xc90fdaa22168c234ull;
    const uniform double r = (uniform int64)(__ispc_multiply_high(leading, quarterPi) >> 1) *
                             doublebits(sign << 63 | (1023 - 62 - zeros) << 52);
    // An infinite x makes r NaN.
    return {r + (x - x), (uniform int)((turns >> 62) - sign)};
}

// Puts `r` and `shifted` right where `a` is beyond `limit`.
template <Reals T> noinline unmasked T<2> __reduce_beyond(T a, uniform T limit, T r, T shifted) {
    if (__is_same(T, float)) {
        // Doubles reach much further in the same few steps.
        const __like(double, T)<2> exact = __reduce_size((__like(double, T))select(a > limit, a, (T)0));
        r = select(a > limit, (T)exact.x, r);
        shifted = select(a > limit, (T)((__like(int32, T))intbits(exact.y) & 3) + __shifter(a), shifted);
    } else if (__is_varying(T)) {
        for (uniform uint64 left = packmask(a > limit); left != 0; left &= left - 1) {
            const uniform int lane = (uniform int)count_trailing_zeros(left);
            const uniform double<2> exact = __reduce_huge_angle(extract(a, lane));
            r = programIndex == lane ? (T)exact.x : r;
            shifted = programIndex == lane ? (T)(exact.y + __shifter(a)) : shifted;
        }
    } else {
        const uniform double<2> exact = __reduce_huge_angle(a);
        r = (T)exact.x;
        shifted = (T)exact.y + __shifter(a);
    }
    return {r, shifted};
}

// {r, n + __shifter} for an a that is not negative.
template <Reals T> inline T<2> __reduce_size(T a) {
    const uniform bool isFloat = __is_same(T, float);
    const T shifted = a * (uniform T)0x1.45f306dc9c883p-1d + __shifter(a);
    const T n = shifted - __shifter(a);
    T r;
    uniform T limit;
    if (__has_fma) {
        r = @llvm.fma(n, (T)-0x1.921fb54442d18p0d, a);
        r = @llvm.fma(n, (T)(isFloat ? 0x1.777a5cp-25d : -0x1.1a62633145c07p-54d), r);
        r = @llvm.fma(n, (T)(isFloat ? 0x1.ee59dap-50d : 0x1.f1976b7ed8fbcp-110d), r);
        limit = isFloat ? 0x1p18 : 0x1p30;
    } else {
        // All parts but the last are short enough for their products to be exact.
        r = a - n * (T)(isFloat ? 0x1.922p0d : 0x1.921fb544p0d);
        r -= n * (T)(isFloat ? -0x1.2aep-18d : 0x1.0b4611a6p-34d);
        r -= n * (T)(isFloat ? -0x1.deap-31d : 0x1.3198a2ep-69d);
        r -= n * (T)(isFloat ? 0x1.184698p-44d : 0x1.b839a252049c1p-104d);
        limit = isFloat ? 6400 : 1.6e6;
    }
    T<2> reduced = {r, shifted};
    if (!__option("math-lib=fast"))
        if (@llvm.expect(__any(a > limit), false))
            reduced = __reduce_beyond(a, limit, r, shifted);
    return reduced;
}

// The same for |x|. Lanes that are off are kept from the slow path.
template <Reals T> inline T<2> __reduce_angle(T x) {
    return __ispc_reduce_angle(__one_where_off(abs(x)), __reduce_size);
}

// The sine of a reduced angle plus some quarter turns.
template <Reals T> inline T __sine_of_reduced(T<2> reduced, uniform uint quarters) {
    const uniform int top = 8 * sizeof(uniform T) - 1;
    const T r = reduced.x, z = r * r;
    const T sine = r + (r * z) * __sin_series(z), cosine = 1 + z * __cos_series(z);
    const __uint_of(T) n = intbits(reduced.y) + quarters;
    return __flip_sign(select((__int_of(T))(n << top) < 0, cosine, sine), n >> 1 << top);
}

template <Reals T> inline T __sin(T x) { return __flip_sign(__sine_of_reduced(__reduce_angle(x), 0), signbits(x)); }
template <Reals T> inline T __cos(T x) { return __sine_of_reduced(__reduce_angle(x), 1); }

template <Reals T> inline T __tan(T x) {
    const T<2> reduced = __reduce_angle(x);
    const T r = reduced.x, z = r * r;
    const T tangent = r + (r * z) * __tan_series(z);
    const __like(bool, T) isOdd = (__int_of(T))(intbits(reduced.y) << (8 * sizeof(uniform T) - 1)) < 0;
    return __flip_sign(select(isOdd, -1 / tangent, tangent), signbits(x));
}

// pi/2 in two parts.
template <Reals T> inline uniform T __right_angle(T) { return (uniform T)0x1.921fb54442d18p0d; }
template <Reals T> inline uniform T __right_angle_low(T) {
    return (uniform T)(__is_same(T, float) ? -0x1.777a5cp-25d : 0x1.1a62633145c07p-54d);
}

// pi if the sign bit of x is set, and otherwise 0.
template <Reals T> inline T __half_turn_if_negative(T x) {
    return select((__int_of(T))intbits(x) < 0, (T)(2 * __right_angle(x)), (T)0);
}

// Above 1/2, asin(a) = pi/2 - 2 asin(sqrt((1 - a) / 2)).
template <Reals T> inline T __asin(T x) {
    const T a = abs(x), z = min(a * a, 0.5 - 0.5 * a);
    const T s = select(a > 0.5, sqrt(z), a);
    const T arc = s + (s * z) * __asin_series(z);
    return __flip_sign(select(a > 0.5, (__right_angle(x) - 2 * arc) + __right_angle_low(x), arc), signbits(x));
}

// acos(-a) = pi - acos(a), and acos(a) = |0 - acos(a)|.
template <Reals T> inline T __acos(T x) {
    const T a = abs(x);
    return abs(__half_turn_if_negative(x) - sqrt(1 - a) * __acos_series(a));
}

// offset + atan(slope), for a slope of at most 1 either way. If both are -0, so is the result.
template <Reals T> inline T __add_arctangent(T offset, T slope) {
    const T z = slope * slope;
    return slope * (1 + z * __atan_series(z)) + offset;
}

// Above 1, atan(x) = pi/2 + atan(-1 / x).
template <Reals T> inline T __atan(T x) {
    const __like(bool, T) isSteep = abs(x) > 1;
    const T offset = __flip_sign(select(isSteep, (T)__right_angle(x), (T)0), signbits(x));
    return __add_arctangent(offset, select(isSteep, -1 / x, x));
}

template <Reals T> inline T __atan2(T y, T x) {
    const T rise = abs(y), run = abs(x);
    // A NaN in either argument reaches the quotient. Two zeros and two infinities must not be divided.
    const T slope = select(rise == run, select(run > 0, (T)1, run), min(run, rise) / max(rise, run));
    // The angle is measured from the nearest axis: backwards from the y axis or from the negative x axis, and
    // forwards from the y axis when x is negative.
    const T axis = select(rise > run, (T)__right_angle(x), __half_turn_if_negative(x));
    const __uint_of(T) backwards =
        signbits(__from_bits(intbits(x) ^ (__uint_of(T))(__int_of(T))sign_extend(rise > run)));
    return __flip_sign(__add_arctangent(axis, __flip_sign(slope, backwards)), signbits(y));
}
