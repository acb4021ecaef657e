// The transcendental functions that programs call: each is the library's own, or libm's under --math-lib=system.

// The builtins have no mask, so a zero or a negative number in a lane that is off would send the gang down the slow
// path.
template <Reals T> inline T __one_where_off(T x) {
    if (__is_varying(T)) {
        return __ispc_one_where_off(x, __active);
    } else {
        return x;
    }
}

// With AVX-512 the logarithms have no slow path.
template <Reals T> inline T __log_argument(T x) {
    if (__has_avx512_maths)
        return x;
    else
        return __one_where_off(x);
}

template <Reals T> inline T exp(T x) {
    if (__option("math-lib=system"))
        return @llvm.exp(x);
    else
        return __ispc_exp(x, __exp);
}

template <Reals T> inline T log(T x) {
    if (__option("math-lib=system"))
        return @llvm.log(x);
    else
        return __ispc_log(__log_argument(x), __log);
}

template <Reals T> __attribute__((fallback)) inline T exp2(T x) {
    if (__option("math-lib=system"))
        return @llvm.exp2(x);
    else
        return __exp2(x);
}

template <Reals T> __attribute__((fallback)) inline T log2(T x) {
    if (__option("math-lib=system"))
        return @llvm.log2(x);
    else
        return __log2(x);
}

template <Reals T> __attribute__((fallback)) inline T log10(T x) {
    if (__option("math-lib=system"))
        return @llvm.log10(x);
    else
        return __ispc_log10(__log_argument(x), __log10);
}

template <Reals T> inline T pow(T x, T y) {
    if (__option("math-lib=system"))
        return @llvm.pow(x, y);
    else
        return __ispc_pow(__one_where_off(x), y, __pow);
}

template <Reals T> inline T sin(T x) {
    if (__option("math-lib=system"))
        return @llvm.sin(x);
    else
        return __sin(x);
}

template <Reals T> inline T cos(T x) {
    if (__option("math-lib=system"))
        return @llvm.cos(x);
    else
        return __cos(x);
}

template <Reals T> inline T tan(T x) {
    if (__option("math-lib=system"))
        return @llvm.tan(x);
    else
        return __tan(x);
}

template <Reals T> inline T asin(T x) {
    if (__option("math-lib=system"))
        return @llvm.asin(x);
    else
        return __asin(x);
}

template <Reals T> inline T acos(T x) {
    if (__option("math-lib=system"))
        return @llvm.acos(x);
    else
        return __acos(x);
}

template <Reals T> inline T atan(T x) {
    if (__option("math-lib=system"))
        return @llvm.atan(x);
    else
        return __atan(x);
}

template <Reals T> inline T sinh(T x) {
    if (__option("math-lib=system"))
        return @llvm.sinh(x);
    else
        return __sinh(x);
}

template <Reals T> inline T cosh(T x) {
    if (__option("math-lib=system"))
        return @llvm.cosh(x);
    else
        return __cosh(x);
}

template <Reals T> inline T tanh(T x) {
    if (__option("math-lib=system"))
        return @llvm.tanh(x);
    else
        return __tanh(x);
}

template <Reals T> inline T atan2(T y, T x) {
    if (__option("math-lib=system"))
        return @llvm.atan2(y, x);
    else
        return __atan2(y, x);
}

template <Reals T> inline void sincos(T x, T *uniform sine, T *uniform cosine) {
    *sine = sin(x);
    *cosine = cos(x);
}

// LLVM has no intrinsic for the rest, so they call libm's double version for each lane.
extern "C" __attribute__((symbol("expm1"))) uniform double __libm_expm1(uniform double x);
extern "C" __attribute__((symbol("log1p"))) uniform double __libm_log1p(uniform double x);
extern "C" __attribute__((symbol("cbrt"))) uniform double __libm_cbrt(uniform double x);
extern "C" __attribute__((symbol("erf"))) uniform double __libm_erf(uniform double x);
extern "C" __attribute__((symbol("erfc"))) uniform double __libm_erfc(uniform double x);

template <Reals T> inline T expm1(T x) {
    if (!__option("math-lib=system")) {
        return __expm1(x);
    } else if (__is_varying(T)) {
        foreach_active (lane)
            x = expm1(extract(x, lane));
        return x;
    } else {
        return (T)__libm_expm1(x);
    }
}

template <Reals T> inline T log1p(T x) {
    if (!__option("math-lib=system")) {
        return __log1p(x);
    } else if (__is_varying(T)) {
        foreach_active (lane)
            x = log1p(extract(x, lane));
        return x;
    } else {
        return (T)__libm_log1p(x);
    }
}

template <Reals T> inline T cbrt(T x) {
    if (!__option("math-lib=system")) {
        return __cbrt(x);
    } else if (__is_varying(T)) {
        foreach_active (lane)
            x = cbrt(extract(x, lane));
        return x;
    } else {
        return (T)__libm_cbrt(x);
    }
}

template <Reals T> inline T erf(T x) {
    if (!__option("math-lib=system")) {
        return __erf(x);
    } else if (__is_varying(T)) {
        foreach_active (lane)
            x = erf(extract(x, lane));
        return x;
    } else {
        return (T)__libm_erf(x);
    }
}

template <Reals T> inline T erfc(T x) {
    if (!__option("math-lib=system")) {
        return __erfc(x);
    } else if (__is_varying(T)) {
        foreach_active (lane)
            x = erfc(extract(x, lane));
        return x;
    } else {
        return (T)__libm_erfc(x);
    }
}
