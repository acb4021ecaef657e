// The bits of a `foreach` index above and below the gang's own have shapes, and an index that is a number has a vector.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @tile_
// CHECK-NOT: gather
// CHECK: ret void
unmasked void tile(uniform float out[], const uniform float image[], uniform int width) {
    foreach (i = 0 ... 4096)
        out[i] = image[(i >> 6) * width + (i & 63)];
}

// CHECK-LABEL: define {{.*}} @ramp_
// CHECK: %indices = phi <8 x i32>
// CHECK-NOT: insertelement
// CHECK: ret void
unmasked void ramp(uniform float out[]) {
    foreach (i = 0 ... 4096)
        out[i] = 3 * i + 1;
}
