// Short vectors as points and directions.

template <Numbers T, int N> __attribute__((fallback)) inline T dot(T<N> a, T<N> b) {
    if (__is_floating(T))
        return __ispc_fdot(a, b);
    else if (__is_signed(T))
        return __ispc_sdot(a, b);
    else
        return __ispc_udot(a, b);
}

template <Floats T, int N> __attribute__((fallback)) inline T length(T<N> a) { return __ispc_length(a); }

template <Floats T, int N> __attribute__((fallback)) inline T<N> normalize(T<N> a) {
    if (__is_same(T, float16)) {
        return (T<N>)normalize((__like(float, T)<N>)a);
    } else {
        const T squares = dot(a, a);
        T<N> result = a * (1 / sqrt(squares));
        if (@llvm.expect(__any(__is_out_of_range(squares)), false)) {
            // Scaling down comes last, since it would take digits from small elements.
            const T scale = __rescaling(squares);
            const T<N> rescaled = a * max(scale, (T)1) / length(a * scale) * min(scale, (T)1);
            result = __is_out_of_range(squares) ? rescaled : result;
        }
        return result;
    }
}

// a b - c d. The products keep all their digits, since these may be all that is left of them.
template <SignedNumbers T> inline T __difference_of_products(T a, T b, T c, T d) {
    if (!__is_floating(T)) {
        return (T)((__uint_of(T))a * (__uint_of(T))b - (__uint_of(T))c * (__uint_of(T))d);
    } else if (__has_fma && !__is_same(T, float16)) {
        const T second = c * d;
        return @llvm.fma(a, b, -second) + @llvm.fma(-c, d, second);
    } else if (__is_same(T, double)) {
        const T first = a * b, second = c * d;
        return (first - second) + (__exact_product_error(a, b, first) - __exact_product_error(c, d, second));
    } else {
        return (T)((__wider(T))a * (__wider(T))b - (__wider(T))c * (__wider(T))d);
    }
}

template <SignedNumbers T> __attribute__((fallback)) inline T<3> cross(T<3> a, T<3> b) {
    return {__difference_of_products(a.y, b.z, a.z, b.y), __difference_of_products(a.z, b.x, a.x, b.z),
            __difference_of_products(a.x, b.y, a.y, b.x)};
}

template <Floats T, int N> __attribute__((fallback)) inline T<N> lerp(T<N> from, T<N> to, T<N> fraction) {
    T<N> result;
#pragma unroll
    for (uniform int i = 0; i < N; ++i)
        result[i] = lerp(from[i], to[i], fraction[i]);
    return result;
}

template <Floats T, int N> __attribute__((fallback)) inline T<N> lerp(T<N> from, T<N> to, T fraction) {
    return lerp(from, to, (T<N>)fraction);
}
