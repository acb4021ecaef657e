// A short loop gets a copy for each case of a `switch` that it does not change.
//
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s

// CHECK-NOT: = phi
// CHECK:     switch i32
// CHECK:     = phi
// CHECK-NOT: switch i32
__attribute__((external_only)) export void apply(uniform float values[], uniform int gangs, uniform int operation) {
    for (uniform int gang = 0; gang < gangs; ++gang) {
        uniform float *uniform first = values + gang * programCount;
        switch (operation) {
        case 0:
            first[programIndex] += 1;
            break;
        case 1:
            first[programIndex] *= 3;
            break;
        case 2:
            first[programIndex] = sqrt(first[programIndex]);
            break;
        default:
            first[programIndex] /= 7;
        }
    }
}
