// Nested maths functions that a condition keeps in a loop do not go to the vectoriser, which would never finish.
//
// RUN: timeout 60 %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @fill(
export void fill(uniform float out[], uniform int count, uniform float power, uniform float angle) {
    for (uniform int i = 0; i < count; ++i)
        if (power < 3)
            out[i] = exp(pow(sin(angle), power));
}
