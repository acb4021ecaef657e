// An int64 index gives contiguous accesses, as a plain one does.
// RUN: %weft %s --target=avx2-i32x8 --emit-llvm-text -o - | FileCheck %s --implicit-check-not=gather --implicit-check-not=scatter
// RUN: %weft %s --target=avx512skx-x16 --emit-llvm-text -o - | FileCheck %s --implicit-check-not=gather --implicit-check-not=scatter

// CHECK-LABEL: define {{.*}}@saxpy(
// CHECK: store <{{8|16}} x float>
export void saxpy(uniform float y[], const uniform float x[], uniform float a, uniform int64 count) {
    foreach (int64 i = 0 ... count)
        y[i] += a * x[i];
}

// CHECK-LABEL: define {{.*}}@rows(
// CHECK: store <{{8|16}} x float>
export void rows(uniform float image[], uniform int64 height, uniform int64 width) {
    foreach (int64 y = 0 ... height, int64 x = 0 ... width)
        image[y * width + x] *= 2;
}

// CHECK-LABEL: define {{.*}}@tiles(
// CHECK: store <4 x float>
export void tiles(uniform float image[], uniform int64 height, uniform int64 width) {
    foreach_tiled (int64 y = 0 ... height, int64 x = 0 ... width)
        image[y * width + x] *= 2;
}

// CHECK-LABEL: define {{.*}}@bytes(
// CHECK: store <{{32|64}} x i8>
export void bytes(uniform uint8 to[], const uniform uint8 from[], uniform int64 count) {
    foreach (int64 i = 0 ... count)
        to[i] = from[i] ^ 0x55;
}
