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

__types Bits = Booleans, Integers;

template <varying Bits T> __attribute__((fallback)) inline uniform T reduce_and(T x) {
    return (uniform T)@llvm.vector.reduce.and(__active ? x : (T)-1);
}

template <varying Bits T> __attribute__((fallback)) inline uniform T reduce_or(T x) {
    return (uniform T)@llvm.vector.reduce.or(__active ? x : (T)0);
}

template <varying Bits T> __attribute__((fallback)) inline uniform T reduce_xor(T x) {
    return (uniform T)@llvm.vector.reduce.xor(__active ? x : (T)0);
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

// The operations that a scan can apply. The least and greatest of floating-point numbers pass over NaN.
static const uniform int __sum_scan = 0, __or_scan = 1, __xor_scan = 2, __min_scan = 3, __max_scan = 4;

template <varying Numbers T> inline T __combine(uniform int scan, T a, T b) {
    if (scan == __sum_scan)
        return __wrapping_sum(a, b);
    if (__is_floating(T))
        return scan == __min_scan ? @llvm.minnum(a, b) : @llvm.maxnum(a, b);
    else
        return scan == __or_scan ? a | b : scan == __xor_scan ? a ^ b : scan == __min_scan ? min(a, b) : max(a, b);
}

// Combines each lane with all below it. Each step doubles the number of lanes that a lane has taken in. Before AVX-512
// shifts are cheap only within 16 bytes, so later steps spread the last lane of one block over the next.
template <varying Numbers T> inline T __inclusive_scan(uniform int scan, T x) {
    const uniform int block = __has_feature_x86("avx512f") ? programCount : 16 / sizeof(uniform T);
#pragma unroll
    for (uniform int step = 1; step < programCount; step *= 2) {
        const int source = step < block ? programIndex - step : (programIndex & -step) - 1;
        const bool hasSource = step < block ? (programIndex & (block - 1)) >= step : (programIndex & step) != 0;
        // A lane with no source takes in zero, or itself where that changes nothing.
        if (scan == __min_scan || scan == __max_scan)
            x = __combine(scan, x, shuffle(x, select(hasSource, source, programIndex)));
        else
            x = __combine(scan, x, select(hasSource, shuffle(x, source), (T)0));
    }
    return x;
}

template <varying Numbers T> inline T __exclusive_scan(uniform int scan, T x, uniform T identity) {
    const T terms = select(__active, x, (T)identity);
    return __inclusive_scan(scan, select(programIndex > 0, rotate(terms, -1), (T)identity));
}

template <varying Numbers T> inline T exclusive_scan_add(T x) {
    if (__is_floating(T)) {
        return __exclusive_scan(__sum_scan, x, (uniform T)0);
    } else {
        const T terms = select(__active, x, (T)0);
        return __wrapping_difference(__inclusive_scan(__sum_scan, terms), terms);
    }
}

template <varying Integers T> inline T exclusive_scan_or(T x) { return __exclusive_scan(__or_scan, x, (uniform T)0); }
template <varying Integers T> inline T exclusive_scan_and(T x) { return ~exclusive_scan_or(~x); }

// For atomics in which all lanes have one address: the one operand that does the work of all, and what each lane would
// have found there in its turn, given what the first found.

template <varying Numbers T> inline uniform T __last_active(T x) {
    return extract(x, 63 - (uniform int)count_leading_zeros(lanemask()));
}

template <varying Numbers T> inline T __found_in_turn(uniform int scan, uniform T first, T x, uniform T identity) {
    return __combine(scan, (T)first, __exclusive_scan(scan, x, identity));
}

template <varying Numbers T> inline T __swapped_in_turn(uniform T first, T x) {
    const int previous = __exclusive_scan(__max_scan, programIndex, -1);
    return select(previous < 0, (T)first, shuffle(x, previous));
}
