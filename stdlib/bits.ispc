// The bits of numbers.

template <Floats T> constexpr inline __uint_of(T) intbits(T x) { return *(__uint_of(T) *uniform)&x; }

__types FloatBits = uint16, uint32, uint64;
template <FloatBits T> inline __float_of(T) __from_bits(T bits) { return *(__float_of(T) *uniform)&bits; }

template <Half T> constexpr inline T float16bits(__uint_of(T) bits) { return __from_bits(bits); }
template <Single T> constexpr inline T floatbits(__uint_of(T) bits) { return __from_bits(bits); }
template <Single T> constexpr inline T floatbits(__int_of(T) bits) { return __from_bits((__uint_of(T))bits); }
template <Double T> constexpr inline T doublebits(__uint_of(T) bits) { return __from_bits(bits); }

template <Floats T> inline __uint_of(T) signbits(T x) {
    return intbits(x) & (__uint_of(T))(1ull << (8 * sizeof(uniform T) - 1));
}

template <Floats T> __attribute__((fallback)) inline T copysign(T size, T sign) {
    return __from_bits(intbits(abs(size)) | signbits(sign));
}

template <Booleans T> inline __like(int32, T) sign_extend(T x) { return x ? -1 : 0; }

template <WideIntegers T> constexpr inline __like(int32, T) popcnt(T x) { return (__like(int32, T))@llvm.ctpop(x); }
inline uniform int popcnt(varying bool x) { return popcnt(packmask(x)); }

template <WideIntegers T> constexpr inline T count_leading_zeros(T x) {
    if (__is_varying(T) && __is_same(__int_of(T), int64) && !__has_feature_x86("avx512cd")) {
        // Each half becomes a double exactly, and the greater one's exponent tells. A zero counts as 1/2.
        const double high = doublebits((uint64)x >> 32 | intbits(0x1p84d)) - 0x1p84d;
        const double low = doublebits(((uint64)x & 0xffffffffull) | intbits(0x1p52d)) - (0x1p52d - 0.5);
        return 1023 + 63 - (intbits(max(high, low)) >> 52);
    } else {
        return (T)@llvm.ctlz(x, false);
    }
}

template <WideIntegers T> constexpr inline T count_trailing_zeros(T x) { return (T)@llvm.cttz(x, false); }

// The count is taken modulo the number of bits, so a negative one rotates the other way.
template <Integers T> __attribute__((fallback)) inline T rotl(T x, __like(int32, T) count) {
    return (T)@llvm.fshl(x, x, (T)count);
}

template <Integers T> __attribute__((fallback)) inline T rotr(T x, __like(int32, T) count) {
    return (T)@llvm.fshr(x, x, (T)count);
}
