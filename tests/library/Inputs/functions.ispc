// Each maths function over arrays, in both precisions and uniform and varying, for accuracy.cpp.

#define EXPORT_IN(T, name, call)                                                                                       \
    export void name##_##T##_varying(const uniform T xs[], const uniform T ys[], uniform T out[], uniform int count) { \
        foreach (i = 0 ... count) {                                                                                    \
            const T x = xs[i], y = ys[i];                                                                              \
            out[i] = call;                                                                                             \
        }                                                                                                              \
    }                                                                                                                  \
    export void name##_##T##_uniform(const uniform T xs[], const uniform T ys[], uniform T out[], uniform int count) { \
        for (uniform int i = 0; i < count; ++i) {                                                                      \
            const uniform T x = xs[i], y = ys[i];                                                                      \
            out[i] = call;                                                                                             \
        }                                                                                                              \
    }

// Small exponents that are the same in all lanes take a shorter path.
uniform float three = 3;

template <typename T> inline T raised(T x, uniform float y) { return pow(x, (T)y); }

template <typename T> inline T sine_of_pair(T x) {
    T sine, cosine;
    sincos(x, &sine, &cosine);
    return sine;
}

template <typename T> inline T cosine_of_pair(T x) {
    T sine, cosine;
    sincos(x, &sine, &cosine);
    return cosine;
}

#define FUNCTION(name, call, ...) EXPORT_IN(float, name, call) EXPORT_IN(double, name, call)
#include "functions.def"
