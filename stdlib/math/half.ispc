// The maths functions on float16, which work in float.

template <Half T> inline T sqrt(T x) { return (T)sqrt((__like(float, T))x); }
template <Half T> inline T rsqrt(T x) { return (T)rsqrt((__like(float, T))x); }
template <Half T> inline T rcp(T x) { return (T)rcp((__like(float, T))x); }
template <Half T> inline T round(T x) { return (T)round((__like(float, T))x); }
template <Half T> inline T floor(T x) { return (T)floor((__like(float, T))x); }
template <Half T> inline T ceil(T x) { return (T)ceil((__like(float, T))x); }
template <Half T> inline T trunc(T x) { return (T)trunc((__like(float, T))x); }
template <Half T> inline T sin(T x) { return (T)sin((__like(float, T))x); }
template <Half T> inline T cos(T x) { return (T)cos((__like(float, T))x); }
template <Half T> inline T tan(T x) { return (T)tan((__like(float, T))x); }
template <Half T> inline T asin(T x) { return (T)asin((__like(float, T))x); }
template <Half T> inline T acos(T x) { return (T)acos((__like(float, T))x); }
template <Half T> inline T atan(T x) { return (T)atan((__like(float, T))x); }
template <Half T> inline T sinh(T x) { return (T)sinh((__like(float, T))x); }
template <Half T> inline T cosh(T x) { return (T)cosh((__like(float, T))x); }
template <Half T> inline T tanh(T x) { return (T)tanh((__like(float, T))x); }
template <Half T> inline T exp(T x) { return (T)exp((__like(float, T))x); }
template <Half T> inline T expm1(T x) { return (T)expm1((__like(float, T))x); }
template <Half T> inline T log(T x) { return (T)log((__like(float, T))x); }
template <Half T> inline T log1p(T x) { return (T)log1p((__like(float, T))x); }
template <Half T> inline T erf(T x) { return (T)erf((__like(float, T))x); }
template <Half T> inline T erfc(T x) { return (T)erfc((__like(float, T))x); }
template <Half T> __attribute__((fallback)) inline T exp2(T x) { return (T)exp2((__like(float, T))x); }
template <Half T> __attribute__((fallback)) inline T log2(T x) { return (T)log2((__like(float, T))x); }
template <Half T> __attribute__((fallback)) inline T log10(T x) { return (T)log10((__like(float, T))x); }

template <Half T> inline T atan2(T y, T x) { return (T)atan2((__like(float, T))y, (__like(float, T))x); }
template <Half T> inline T pow(T x, T y) { return (T)pow((__like(float, T))x, (__like(float, T))y); }
template <Half T> inline T fmod(T x, T y) { return (T)fmod((__like(float, T))x, (__like(float, T))y); }

template <Half T> __attribute__((fallback)) inline T hypot(T x, T y) {
    return (T)hypot((__like(float, T))x, (__like(float, T))y);
}

template <Half T> inline T ldexp(T x, __like(int32, T) n) { return (T)ldexp((__like(float, T))x, n); }

template <Half T> inline T frexp(T x, __like(int32, T) *uniform exponent) {
    return (T)frexp((__like(float, T))x, exponent);
}

template <Half T> inline void sincos(T x, T *uniform sine, T *uniform cosine) {
    __like(float, T) s, c;
    sincos((__like(float, T))x, &s, &c);
    *sine = (T)s;
    *cosine = (T)c;
}
