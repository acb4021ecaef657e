// Selection, comparison and interpolation.

template <Booleans T> inline T and(T a, T b) { return a && b; }
template <Booleans T> inline T or(T a, T b) { return a || b; }

template <Numbers T> inline T select(__like(bool, T) condition, T a, T b) { return condition ? a : b; }
template <varying Numbers T> inline T select(uniform bool condition, T a, T b) { return condition ? a : b; }

template <SignedNumbers T> constexpr inline T abs(T x) { return __ispc_abs(x); }

// If either is NaN these give `b`, as minps and maxps do.
template <Numbers T> constexpr inline T min(T a, T b) { return a < b ? a : b; }
template <Numbers T> constexpr inline T max(T a, T b) { return a > b ? a : b; }

template <Numbers T> constexpr inline T clamp(T x, T low, T high) {
    if (__is_floating(T))
        return __ispc_fclamp(x, low, high);
    else if (__is_signed(T))
        return __ispc_sclamp(x, low, high);
    else
        return __ispc_uclamp(x, low, high);
}

__attribute__((fallback)) static const uniform float INFINITY = 1.0 / 0.0, NAN = 0.0 / 0.0;

template <Floats T> inline __like(bool, T) isnan(T x) { return x != x; }
template <Floats T> inline __like(bool, T) isinf(T x) { return abs(x) == __greatest(x); }
template <Floats T> inline __like(bool, T) isfinite(T x) { return abs(x) < __greatest(x); }

template <Floats T> __attribute__((fallback)) inline T lerp(T from, T to, T fraction) {
    return __ispc_lerp(from, to, fraction);
}
