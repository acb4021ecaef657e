// The bits of numbers.

template <Floats T> inline __uint_of(T) intbits(T x) { return *(__uint_of(T) *uniform)&x; }

__types FloatBits = uint16, uint32, uint64;
template <FloatBits T> inline __float_of(T) __from_bits(T bits) { return *(__float_of(T) *uniform)&bits; }

template <Half T> inline T float16bits(__uint_of(T) bits) { return __from_bits(bits); }
template <Single T> inline T floatbits(__uint_of(T) bits) { return __from_bits(bits); }
template <Single T> inline T floatbits(__int_of(T) bits) { return __from_bits((__uint_of(T))bits); }
template <Double T> inline T doublebits(__uint_of(T) bits) { return __from_bits(bits); }

template <Floats T> inline __uint_of(T) signbits(T x) {
    return intbits(x) & (__uint_of(T))(1ull << (8 * sizeof(uniform T) - 1));
}

template <Booleans T> inline __like(int32, T) sign_extend(T x) { return x ? -1 : 0; }

template <WideIntegers T> inline __like(int32, T) popcnt(T x) { return (__like(int32, T))@llvm.ctpop(x); }
inline uniform int popcnt(varying bool x) { return popcnt(packmask(x)); }

template <WideIntegers T> inline T count_leading_zeros(T x) { return (T)@llvm.ctlz(x, false); }
template <WideIntegers T> inline T count_trailing_zeros(T x) { return (T)@llvm.cttz(x, false); }
