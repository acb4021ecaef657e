// Integer arithmetic that does not overflow: wrapping sums, averages, saturation, high products and packed dot products.

// For scans and atomics, whose signed sums wrap where the language's may not overflow.
template <Numbers T> inline T __wrapping_sum(T a, T b) {
    if (__is_floating(T))
        return a + b;
    else
        return (T)((__uint_of(T))a + (__uint_of(T))b);
}

template <Numbers T> inline T __wrapping_difference(T a, T b) {
    if (__is_floating(T))
        return a - b;
    else
        return (T)((__uint_of(T))a - (__uint_of(T))b);
}

// Division rounds toward zero, for negative sums too.
template <varying NarrowIntegers T> inline T avg_up(T a, T b) {
    return (T)(((__wider(T))a + (__wider(T))b + (__wider(T))1) / (__wider(T))2);
}

template <varying NarrowIntegers T> inline T avg_down(T a, T b) {
    return (T)(((__wider(T))a + (__wider(T))b) / (__wider(T))2);
}

template <Integers T> inline T saturating_add(T a, T b) {
    if (__is_signed(T))
        return (T)@llvm.sadd.sat(a, b);
    else
        return (T)@llvm.uadd.sat(a, b);
}

template <Integers T> inline T saturating_sub(T a, T b) {
    if (__is_signed(T))
        return (T)@llvm.ssub.sat(a, b);
    else
        return (T)@llvm.usub.sat(a, b);
}

template <Integers T> inline T saturating_mul(T a, T b) {
    if (__is_same(T, int64))
        return (T)@llvm.smul.fix.sat(a, b, 0);
    else if (__is_same(T, uint64))
        return (T)@llvm.umul.fix.sat(a, b, 0);
    else
        return (T)clamp((__wider(T))a * (__wider(T))b, (__wider(T))__least(a), (__wider(T))__greatest(a));
}

template <Integers T> inline T saturating_div(T a, T b) {
    if (__is_signed(T))
        return (b == (T)-1 ? max(a, (T)-__greatest(a)) : a) / b;
    else
        return a / b;
}

// The upper half of the whole product.
template <Integers T> __attribute__((fallback)) inline T mulhi(T a, T b) {
    if (sizeof(uniform T) < 8) {
        return (T)((__wider(T))a * (__wider(T))b >> 8 * sizeof(uniform T));
    } else if (__is_signed(T)) {
        // Read as unsigned, a negative factor is 2^64 too great.
        const __uint_of(T) x = a, y = b;
        return (T)(mulhi(x, y) - (y & (__uint_of(T))(a >> 63)) - (x & (__uint_of(T))(b >> 63)));
    } else if (__is_varying(T)) {
        const T a0 = a & 0xffffffffull, a1 = a >> 32, b0 = b & 0xffffffffull, b1 = b >> 32;
        const T middle = a1 * b0 + (a0 * b0 >> 32);
        return a1 * b1 + (middle >> 32) + (((middle & 0xffffffffull) + a0 * b1) >> 32);
    } else {
        return __ispc_multiply_high(a, b);
    }
}

inline int32 dot4add_u8i8packed(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 4); }
inline int32 dot4add_u8i8packed_sat(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 12); }
inline uint32 dot4add_u8u8packed(uint32 a, uint32 b, uint32 sum) { return __ispc_dot(sum, a, b, 0); }
inline uint32 dot4add_u8u8packed_sat(uint32 a, uint32 b, uint32 sum) { return __ispc_dot(sum, a, b, 8); }
inline int32 dot4add_i8i8packed(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 6); }
inline int32 dot4add_i8i8packed_sat(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 14); }
inline int32 dot2add_u16i16packed(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 5); }
inline int32 dot2add_u16i16packed_sat(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 13); }
inline uint32 dot2add_u16u16packed(uint32 a, uint32 b, uint32 sum) { return __ispc_dot(sum, a, b, 1); }
inline uint32 dot2add_u16u16packed_sat(uint32 a, uint32 b, uint32 sum) { return __ispc_dot(sum, a, b, 9); }
inline int32 dot2add_i16i16packed(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 7); }
inline int32 dot2add_i16i16packed_sat(uint32 a, uint32 b, int32 sum) { return __ispc_dot(sum, a, b, 15); }
