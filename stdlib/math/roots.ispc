// Roots and reciprocals. Estimates have 14 good bits on AVX-512, and otherwise 11 and flush subnormal numbers to zero.
// They differ between vendors too, so reproducible code divides instead.

template <Reals T> inline T sqrt(T x) { return @llvm.sqrt(x); }

template <Reals T> inline T rcp_fast(T x) {
    if (__option("reproducible"))
        return rcp(x);
    else
        return __ispc_rcp_estimate(x);
}

template <Reals T> inline T rsqrt_fast(T x) {
    if (__option("reproducible"))
        return rsqrt(x);
    else
        return __ispc_rsqrt_estimate(x);
}

// Where the estimate is zero or infinite it is right, but its error is not finite.
template <Reals T> inline T rcp(T x) {
    if (__is_same(T, float) && !__option("reproducible")) {
        const T estimate = __ispc_rcp_estimate(x);
        return estimate * max(2 - x * estimate, (T)0.5);
    } else if (__is_varying(T) && __has_avx512_maths) {
        const T estimate = __ispc_rcp_estimate(x), error = 1 - x * estimate;
        const T correction = error + error * (error + error * (error + error * error));
        return error > -1 ? estimate + estimate * correction : estimate;
    } else {
        return 1 / x;
    }
}

template <Reals T> inline T rsqrt(T x) {
    if (__option("reproducible") || (__is_same(T, double) && !(__is_varying(T) && __has_avx512_maths))) {
        return 1 / sqrt(x);
    } else {
        const T estimate = __ispc_rsqrt_estimate(x), half = 0.5 * estimate;
        // Newton's step always falls short, by up to 3 ULP from a coarse estimate, so aim a little high.
        const T error = (__has_feature_x86("avx512f") ? 1 : 1 + 0x1p-23) - (x * estimate) * estimate;
        T correction = error;
        if (__is_same(T, double))
            correction = error + (error * error) * (0.75 + 0.625 * error);
        // Where the estimate is zero or infinite the sum is NaN, and max gives its second argument.
        return max(estimate + half * correction, half);
    }
}

// Whether a sum of squares may have overflowed, or lost digits by underflow. A NaN counts too.
template <Reals T> inline __like(bool, T) __is_out_of_range(T squares) {
    const __uint_of(T) least = intbits((T)(__least_normal(squares) * 0x1p10));
    return intbits(squares) - least >= intbits(__greatest(squares)) - least;
}

// The power of two that brings the terms of such a sum back into range.
template <Reals T> inline T __rescaling(T squares) {
    const uniform bool isFloat = __is_same(T, float);
    return select(squares < 1, (T)(isFloat ? 0x1p100d : 0x1p700d), (T)(isFloat ? 0x1p-80d : 0x1p-600d));
}

template <Reals T> __attribute__((fallback)) inline T hypot(T x, T y) {
    const T squares = x * x + y * y;
    T result = sqrt(squares);
    if (@llvm.expect(__any(__is_out_of_range(squares)), false)) {
        const T scale = __rescaling(squares), a = x * scale, b = y * scale;
        const T rescaled = select(isinf(x) || isinf(y), (T)__greatest(x), sqrt(a * a + b * b) / scale);
        result = select(__is_out_of_range(squares), rescaled, result);
    }
    return result;
}

template <Reals T> inline T __cbrt(T x) {
    const T<2> parts = __split(abs(x), 0.75);
    const T third = (parts.y * (uniform T)(1 / 3.0d) + __shifter(x)) - __shifter(x);
    const T left = parts.y - 3 * third;
    const T cube = parts.x * __power_of_two(left);
    // The parabola through the cube roots of 1/2, 1 and 2, and then one step of Halley's method.
    const T guess = __cbrt_series(parts.x) * (1 + left * (0.23311026 + left * 0.02681079));
    const T guessed = guess * guess * guess;
    const T root = guess + guess * ((cube - guessed) / (2 * guessed + cube));
    return select(isfinite(parts.y), __flip_sign(root * __power_of_two(third), signbits(x)), x);
}
