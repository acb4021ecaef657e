// The exponential and the functions made from it. All take x = n log 2 + r, with |r| at most half of log 2.

// n, plus __shifter.
template <Reals T> inline T __shifted_doublings(T x) { return x * (uniform T)0x1.71547652b82fep0d + __shifter(x); }

// log 2 in two parts, of which the first can be multiplied exactly by any exponent.
template <Reals T> inline uniform T __ln2_high(T) {
    return (uniform T)(__is_same(T, float) ? 0x1.62e4p-1d : 0x1.62e42fefa38p-1d);
}
template <Reals T> inline uniform T __ln2_low(T) {
    return (uniform T)(__is_same(T, float) ? 0x1.7f7d1cp-20d : 0x1.ef35793c7673p-45d);
}

template <Reals T> inline T __less_doublings(T x, T n) { return (x - n * __ln2_high(x)) - n * __ln2_low(x); }

// Within these, exp(x) is a normal number; beyond these, it is zero or infinite.
template <Reals T> inline uniform T __exp_is_normal_within(T) { return __is_same(T, float) ? 87 : 708; }
template <Reals T> inline uniform T __exp_saturates_beyond(T) { return __is_same(T, float) ? 104 : 746; }

// p 2^n, where that is normal.
template <Reals T> inline T __times_normal_power(T p, T shifted) {
    return __from_bits(intbits(p) + (intbits(shifted) << __digits(p)));
}

// p 2^n, as the exponential of any x. The far tail of a bell curve or a highlight is not so rare, and a product that
// underflows is slow. So the digits of a subnormal number are rounded by adding 1 to a scaled copy.
template <Reals T> inline T __times_any_power(T p, T shifted, T x) {
    const T one = 1, infinity = __greatest(x), bound = __exp_saturates_beyond(x);
    // The exponents of these may have run out of their field, so they are compared as integers, which raises no exception.
    const T wrapped = __times_normal_power(p, shifted);
    const __uint_of(T) scaled = intbits(wrapped) + (intbits(one) - intbits((T)__least_normal(x)));
    const __uint_of(T) upToOne = min(scaled, intbits(one));
    // From the least normal number on, the rest of `scaled` makes this `wrapped` again.
    const T rounded = __from_bits(intbits(__from_bits(upToOne) + one) - intbits(one) + (scaled - upToOne));
    const T small = select(x < -bound, (T)0, rounded);
    const T large = select(x <= bound && intbits(wrapped) < intbits(infinity), wrapped, abs(x) + infinity);
    // Adding 0 flushes a subnormal number to zero, if the processor is set to do that.
    return select(x < 0, small, large) + 0;
}

template <Reals T> inline T __exp(T x) {
    const uniform bool scales = __is_varying(T) && __has_avx512_maths;
    if (scales)
        x = min((T)__exp_saturates_beyond(x), max((T)-__exp_saturates_beyond(x), x));
    const T shifted = __shifted_doublings(x), n = shifted - __shifter(x);
    const T r = __less_doublings(x, n);
    const T p = 1 + r * __exp_series(r);
    if (scales) {
        return __ispc_scale(p, n);
    } else {
        T result = __times_normal_power(p, shifted);
        if (@llvm.expect(__any(!(abs(x) < __exp_is_normal_within(x))), false))
            result = __times_any_power(p, shifted, x);
        return result;
    }
}

// Here x = n + r exactly, so a whole x gives an exact power.
template <Reals T> inline T __exp2(T x) {
    const uniform bool scales = __is_varying(T) && __has_avx512_maths;
    const uniform T saturated = 2 * __bias(x);
    if (scales)
        x = min((T)saturated, max((T)-saturated, x));
    const T shifted = x + __shifter(x), n = shifted - __shifter(x), r = x - n;
    const T p = 1 + r * __exp2_series(r);
    if (scales) {
        return __ispc_scale(p, n);
    } else {
        T result = __times_normal_power(p, shifted);
        if (@llvm.expect(__any(!(abs(x) < __bias(x) - 2)), false))
            result = __times_any_power(p, shifted, x * (uniform T)0x1.62e42fefa39efp-1d);
        return result;
    }
}

template <Reals T> inline T __expm1_reduced(T r) { return r + (r * r) * __expm1_series(r); }

template <Reals T> inline T __expm1(T x) {
    const T bounded = min((T)(__is_same(T, float) ? 89 : 710), max((T)-40, x));
    const T n = __shifted_doublings(bounded) - __shifter(x);
    const T p = __expm1_reduced(__less_doublings(bounded, n));
    // Working with half of 2^n lets n reach the exponent of infinity.
    const T half = __power_of_two(n - 1);
    return select(abs(x) < 0x1p-60, x, 2 * (half * p + (half - 0.5)));
}

// (exp(a) + sign * exp(-a)) / 2, for an a that is not negative.
template <Reals T> inline T __hyperbolic(T a, uniform T sign) {
    const T bounded = min((T)__exp_saturates_beyond(a), a);
    const T n = __shifted_doublings(bounded) - __shifter(a);
    const T r = __less_doublings(bounded, n), z = r * r;
    const T sinhOfRest = r + (r * z) * __sinh_series(z), coshOfRestLessOne = z * __cosh_series(z);
    // Beyond 2^64 the falling half is lost anyway, and scaling last avoids overflowing early.
    const T first = min(n, (T)64);
    const T rising = __power_of_two(first - 1), falling = sign * __power_of_two(-1 - first);
    const T sum = rising + falling;
    return (sum + (sum * coshOfRestLessOne + (rising - falling) * sinhOfRest)) * __power_of_two(n - first);
}

template <Reals T> inline T __sinh(T x) { return __flip_sign(__hyperbolic(abs(x), -1), signbits(x)); }
template <Reals T> inline T __cosh(T x) { return __hyperbolic(abs(x), 1); }

template <Reals T> inline T __tanh(T x) {
    const T twice = 2 * min((T)20, abs(x));
    const T n = __shifted_doublings(twice) - __shifter(x);
    const T p = __expm1_reduced(__less_doublings(twice, n)), power = __power_of_two(n);
    return __flip_sign((power * p + (power - 1)) / (power * p + (power + 1)), signbits(x));
}

// erfc of an a that is not negative. The roundings of a^2 and of the divisor are put right in the exponent.
template <Reals T> inline T __erfc_of_size(T a) {
    a = min((T)(__is_same(T, float) ? 10.4 : 27.35), a);
    const T square = a * a, divisor = a + 0.625;
    const T divisorError = min(a, (T)0.625) - (divisor - max(a, (T)0.625));
    const T small = __erfc_series((a - 2) / (a + 2)) - (__product_error(a, a, square) + divisorError / divisor);
    const T shifted = __shifted_doublings(small - square), n = shifted - __shifter(a);
    const T r = (-square - n * __ln2_high(a)) + (small - n * __ln2_low(a));
    return __times_any_power((1 + __expm1_reduced(r)) / divisor, shifted - 1, -a);
}

template <Reals T> inline T __erfc(T x) {
    const T tail = __erfc_of_size(abs(x));
    return x < 0 ? 2 - tail : tail;
}

// erfc falls too fast for a short polynomial to follow, but its fourth root does not.
template <Reals T> inline T __erf_above_one(T a) {
    if (__is_same(T, float)) {
        const T root = __erf_far_series(min(a, (T)4) - 1), square = root * root;
        return 1 - square * square;
    } else {
        return 1 - __erfc_of_size(min(a, (T)6));
    }
}

template <Reals T> inline T __erf(T x) {
    const T a = abs(x);
    T result = a + a * __erf_near_series(x * x);
    if (__is_same(T, float) && __is_varying(T)) {
        result = a > 1 ? __erf_above_one(a) : result;
    } else if (__any(a > 1)) {
        result = a > 1 ? __erf_above_one(a) : result;
    }
    return __flip_sign(result, signbits(x));
}
