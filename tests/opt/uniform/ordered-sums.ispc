// The terms of a floating-point sum are vectorised, and are added in their order.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'was vectorised' | FileCheck %s
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

// Every variable is varying by default, but has one value. `STEP` hides the count from the second copy.
#define COVERAGE(STEP)                                                                                                 \
    float total = 0;                                                                                                   \
    for (int i = 0; i < count; i += STEP) {                                                                            \
        float texel = 0;                                                                                               \
        for (int sample = 0; sample < 4; ++sample) {                                                                   \
            float blend = values[i] + (values[i + 1] - values[i]) * (0.125f + 0.25f * sample);                         \
            blend *= sqrt(blend);                                                                                      \
            if (cutoff != NULL) {                                                                                      \
                if (blend > *cutoff)                                                                                   \
                    texel += 0.3f;                                                                                     \
            } else {                                                                                                   \
                texel += blend;                                                                                        \
            }                                                                                                          \
        }                                                                                                              \
        total += texel;                                                                                                \
    }                                                                                                                  \
    return total

static noinline float coverage(const uniform float values[], uniform int count, const uniform float *uniform cutoff) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: this uniform loop was vectorised
    COVERAGE(1);
}

static noinline float scalar(const uniform float values[], uniform int count, const uniform float *uniform cutoff) {
    COVERAGE(opaque(1));
}

export uniform int check() {
    static uniform float values[200];
    for (uniform int i = 0; i < 200; ++i)
        values[i] = 0.37f * (opaque(i) * 7919 % 1013) * (i % 3 == 0 ? 1000 : 1);
    const uniform float cutoff = 900;
    for (uniform int count = 0; count < 199; count += 11) {
        if (any(coverage(values, count, NULL) != scalar(values, count, NULL)))
            return 1;
        if (any(coverage(values, count, &cutoff) != scalar(values, count, &cutoff)))
            return 2;
    }
    return 0;
}
