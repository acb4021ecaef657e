// The functions of more than two numbers, over arrays, for geometry.cpp.

#define EXPORT(T, variability, loop)                                                                                   \
    export void fma_##T##_##variability(const uniform T xs[][6], uniform T out[][3], uniform int count) {              \
        loop out[i][0] = fma(xs[i][0], xs[i][1], xs[i][2]);                                                            \
    }                                                                                                                  \
    export void cross_##T##_##variability(const uniform T xs[][6], uniform T out[][3], uniform int count) {            \
        loop {                                                                                                         \
            const variability T<3> a = {xs[i][0], xs[i][1], xs[i][2]}, b = {xs[i][3], xs[i][4], xs[i][5]};             \
            const variability T<3> result = cross(a, b);                                                               \
            out[i][0] = result.x, out[i][1] = result.y, out[i][2] = result.z;                                          \
        }                                                                                                              \
    }                                                                                                                  \
    export void normalize_##T##_##variability(const uniform T xs[][6], uniform T out[][3], uniform int count) {        \
        loop {                                                                                                         \
            const variability T<3> a = {xs[i][0], xs[i][1], xs[i][2]};                                                 \
            const variability T<3> result = normalize(a);                                                              \
            out[i][0] = result.x, out[i][1] = result.y, out[i][2] = result.z;                                          \
        }                                                                                                              \
    }

EXPORT(float, varying, foreach (i = 0 ... count))
EXPORT(double, varying, foreach (i = 0 ... count))
EXPORT(float, uniform, for (uniform int i = 0; i < count; ++i))
EXPORT(double, uniform, for (uniform int i = 0; i < count; ++i))
