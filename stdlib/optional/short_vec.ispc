// <short_vec.isph>: the library's functions, element by element. The elements of a uniform vector are spread over the
// gang, unless an operator does the work.

template <typename T, uint N> inline uniform T<N> select(uniform bool c, uniform T<N> a, uniform T<N> b) {
    return c ? a : b;
}
template <typename T, uint N> inline uniform T<N> select(uniform bool<N> c, uniform T<N> a, uniform T<N> b) {
    return c ? a : b;
}

template <typename T, uint N> constexpr inline uniform T<N> min(uniform T<N> a, uniform T<N> b) {
    return a < b ? a : b;
}
template <typename T, uint N> constexpr inline varying T<N> min(varying T<N> a, varying T<N> b) {
    return a < b ? a : b;
}

template <typename T, uint N> constexpr inline uniform T<N> max(uniform T<N> a, uniform T<N> b) {
    return a > b ? a : b;
}
template <typename T, uint N> constexpr inline varying T<N> max(varying T<N> a, varying T<N> b) {
    return a > b ? a : b;
}

template <typename T, uint N> constexpr inline uniform T<N> clamp(uniform T<N> a, uniform T<N> low, uniform T<N> high) {
    return min(max(a, low), high);
}
template <typename T, uint N> constexpr inline varying T<N> clamp(varying T<N> a, varying T<N> low, varying T<N> high) {
    return min(max(a, low), high);
}

template <typename T, uint N> inline uniform T<N> abs(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = abs(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> abs(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = abs(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> round(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = round(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> round(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = round(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> floor(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = floor(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> floor(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = floor(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> ceil(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = ceil(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> ceil(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = ceil(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> trunc(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = trunc(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> trunc(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = trunc(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> rcp(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = rcp(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> rcp(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = rcp(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> rcp_fast(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = rcp_fast(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> rcp_fast(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = rcp_fast(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> fmod(uniform T<N> a, uniform T<N> b) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = fmod(a[i], b[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> fmod(varying T<N> a, varying T<N> b) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = fmod(a[i], b[i]);
    return result;
}

template <typename T, uint N> inline uniform bool<N> isnan(uniform T<N> a) {
    uniform bool<N> result;
    foreach (i = 0 ... N)
        result[i] = isnan(a[i]);
    return result;
}
template <typename T, uint N> inline varying bool<N> isnan(varying T<N> a) {
    varying bool<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = isnan(a[i]);
    return result;
}

template <typename T, uint N> inline uniform bool<N> isinf(uniform T<N> a) {
    uniform bool<N> result;
    foreach (i = 0 ... N)
        result[i] = isinf(a[i]);
    return result;
}
template <typename T, uint N> inline varying bool<N> isinf(varying T<N> a) {
    varying bool<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = isinf(a[i]);
    return result;
}

template <typename T, uint N> inline uniform bool<N> isfinite(uniform T<N> a) {
    uniform bool<N> result;
    foreach (i = 0 ... N)
        result[i] = isfinite(a[i]);
    return result;
}
template <typename T, uint N> inline varying bool<N> isfinite(varying T<N> a) {
    varying bool<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = isfinite(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> sqrt(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = sqrt(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> sqrt(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = sqrt(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> rsqrt(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = rsqrt(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> rsqrt(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = rsqrt(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> rsqrt_fast(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = rsqrt_fast(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> rsqrt_fast(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = rsqrt_fast(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> sin(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = sin(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> sin(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = sin(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> cos(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = cos(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> cos(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = cos(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> tan(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = tan(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> tan(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = tan(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> asin(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = asin(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> asin(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = asin(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> acos(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = acos(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> acos(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = acos(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> atan(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = atan(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> atan(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = atan(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> atan2(uniform T<N> a, uniform T<N> b) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = atan2(a[i], b[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> atan2(varying T<N> a, varying T<N> b) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = atan2(a[i], b[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> sinh(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = sinh(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> sinh(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = sinh(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> cosh(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = cosh(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> cosh(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = cosh(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> tanh(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = tanh(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> tanh(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = tanh(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> exp(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = exp(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> exp(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = exp(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> expm1(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = expm1(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> expm1(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = expm1(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> log(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = log(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> log(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = log(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> log1p(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = log1p(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> log1p(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = log1p(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> pow(uniform T<N> a, uniform T<N> b) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = pow(a[i], b[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> pow(varying T<N> a, varying T<N> b) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = pow(a[i], b[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> cbrt(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = cbrt(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> cbrt(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = cbrt(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> erf(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = erf(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> erf(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = erf(a[i]);
    return result;
}

template <typename T, uint N> inline uniform T<N> erfc(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = erfc(a[i]);
    return result;
}
template <typename T, uint N> inline varying T<N> erfc(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = erfc(a[i]);
    return result;
}

template <typename T, uint N> __attribute__((fallback)) inline uniform T<N> exp2(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = exp2(a[i]);
    return result;
}
template <typename T, uint N> __attribute__((fallback)) inline varying T<N> exp2(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = exp2(a[i]);
    return result;
}

template <typename T, uint N> __attribute__((fallback)) inline uniform T<N> log2(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = log2(a[i]);
    return result;
}
template <typename T, uint N> __attribute__((fallback)) inline varying T<N> log2(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = log2(a[i]);
    return result;
}

template <typename T, uint N> __attribute__((fallback)) inline uniform T<N> log10(uniform T<N> a) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = log10(a[i]);
    return result;
}
template <typename T, uint N> __attribute__((fallback)) inline varying T<N> log10(varying T<N> a) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = log10(a[i]);
    return result;
}

template <typename T, uint N> __attribute__((fallback)) inline uniform T<N> hypot(uniform T<N> a, uniform T<N> b) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = hypot(a[i], b[i]);
    return result;
}
template <typename T, uint N> __attribute__((fallback)) inline varying T<N> hypot(varying T<N> a, varying T<N> b) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = hypot(a[i], b[i]);
    return result;
}

template <typename T, uint N> __attribute__((fallback)) inline uniform T<N> copysign(uniform T<N> a, uniform T<N> b) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = copysign(a[i], b[i]);
    return result;
}
template <typename T, uint N> __attribute__((fallback)) inline varying T<N> copysign(varying T<N> a, varying T<N> b) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = copysign(a[i], b[i]);
    return result;
}

template <typename T, uint N>
__attribute__((fallback)) inline uniform T<N> fma(uniform T<N> a, uniform T<N> b, uniform T<N> c) {
    uniform T<N> result;
    foreach (i = 0 ... N)
        result[i] = fma(a[i], b[i], c[i]);
    return result;
}
template <typename T, uint N>
__attribute__((fallback)) inline varying T<N> fma(varying T<N> a, varying T<N> b, varying T<N> c) {
    varying T<N> result;
    for (uniform int i = 0; i < N; ++i)
        result[i] = fma(a[i], b[i], c[i]);
    return result;
}
