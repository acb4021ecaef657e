// Votes, reductions and scans over the lanes that are on. The others may hold poison, so each is replaced first.

inline uniform bool any(varying bool x) { return __ispc_any(__active && x); }
inline uniform bool none(varying bool x) { return !__ispc_any(__active && x); }
inline uniform bool all(varying bool x) { return !__ispc_any(__active && !x); }

// `any` for code that is generic over the variability.
template <Booleans T> inline uniform bool __any(T x) {
    if (__is_varying(T))
        return __ispc_any(__active && x);
    else
        return x;
}

template <varying Numbers T> inline uniform T reduce_add(T x) {
    const T terms = __active ? x : (T)0;
    if (__is_same(T, float16))
        return (uniform T)__ispc_reduce_add((varying float)terms);
    else if (__is_floating(T))
        return __ispc_reduce_add(terms);
    else
        return (uniform T)@llvm.vector.reduce.add(terms);
}

template <varying Numbers T> inline uniform T reduce_min(T x) {
    const T greatest = __greatest(x);
    const T candidates = __active ? x : greatest;
    if (__is_floating(T))
        return __ispc_reduce_min(candidates);
    else if (__is_signed(T))
        return (uniform T)@llvm.vector.reduce.smin(candidates);
    else
        return (uniform T)@llvm.vector.reduce.umin(candidates);
}

template <varying Numbers T> inline uniform T reduce_max(T x) {
    const T least = __least(x);
    const T candidates = __active ? x : least;
    if (__is_floating(T))
        return __ispc_reduce_max(candidates);
    else if (__is_signed(T))
        return (uniform T)@llvm.vector.reduce.smax(candidates);
    else
        return (uniform T)@llvm.vector.reduce.umax(candidates);
}

template <varying Numbers T> inline uniform T __first_active(T x) {
    return __ispc_extract(x, (uniform int)count_trailing_zeros(lanemask()));
}

template <varying Numbers T> inline uniform bool reduce_equal(T x) { return all(x == __first_active(x)); }

template <varying Numbers T> inline uniform bool reduce_equal(T x, uniform T *uniform common) {
    const uniform bool equal = reduce_equal(x);
    if (equal)
        *common = __first_active(x);
    return equal;
}

// Each step of a scan doubles the number of lanes that a lane has taken in.
template <varying Numbers T> inline T exclusive_scan_add(T x) {
    T sum = shift(__active ? x : (T)0, -1);
#pragma unroll
    for (uniform int step = 1; step < programCount; step *= 2)
        sum = __wrapping_sum(sum, shift(sum, -step));
    return sum;
}

template <varying Integers T> inline T exclusive_scan_or(T x) {
    T bits = shift(__active ? x : (T)0, -1);
#pragma unroll
    for (uniform int step = 1; step < programCount; step *= 2)
        bits |= shift(bits, -step);
    return bits;
}

template <varying Integers T> inline T exclusive_scan_and(T x) { return ~exclusive_scan_or(~x); }
