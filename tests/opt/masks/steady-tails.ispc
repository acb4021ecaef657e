// The tail of a `foreach` is stored by plain instructions where its branches are predicted.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @rows_
// CHECK-NOT: masked.store
// CHECK: {{^}}}
unmasked void rows(uniform float out[], uniform int width, uniform int height, uniform int pitch) {
    for (uniform int y = 0; y < height; ++y)
        foreach (x = 0 ... width)
            out[y * pitch + x] = y;
}

// CHECK-LABEL: define {{.*}} @ragged_
// CHECK: masked.store
unmasked void ragged(uniform float out[], const uniform int widths[], uniform int height, uniform int pitch) {
    for (uniform int y = 0; y < height; ++y)
        foreach (x = 0 ... widths[y])
            out[y * pitch + x] = y;
}

// CHECK-LABEL: define {{.*}} @scattered_
// CHECK-NOT: cttz
// CHECK: {{^}}}
unmasked void scattered(uniform float out[], const uniform int places[], uniform int count) {
    foreach (i = 0 ... count)
        out[places[i]] = i;
}
