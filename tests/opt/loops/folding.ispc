// A short inner loop is unrolled if its counter reads a constant table or decides a branch, however long its body.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

static const uniform float kSteps[8] = {2, 5, 9, 13, 18, 24, 33, 47};

static inline float distance(float x, float y, float step) {
    float sum = 0;
    for (uniform int k = 1; k <= 7; ++k)
        sum += sqrt(abs(x + k * y - step) + sum);
    return sum;
}

// CHECK-LABEL: define {{.*}} @nearest_
// CHECK-NOT: kSteps
// CHECK: splat (float {{-?}}4.700000e+01)
unmasked void nearest(varying float values[], uniform int count) {
    for (uniform int i = 0; i < count; ++i) {
        float best = 1e9;
        for (uniform int step = 0; step < 8; ++step)
            best = min(best, distance(values[i], values[i + count], kSteps[step]));
        values[i] = best;
    }
}
