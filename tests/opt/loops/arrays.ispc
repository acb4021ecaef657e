// Small local arrays live in registers when every index is a constant after unrolling.
//
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --target=avx512skx-x16 --emit-llvm-text %s -o - | FileCheck %s --check-prefix=WIDE

// CHECK-LABEL: define {{.*}} @tile(
// CHECK-NOT: alloca
// CHECK: ret void
export void tile(uniform float c[], const uniform float a[], const uniform float b[], uniform int depth) {
    uniform float sums[4][24] = {{0}};
    for (uniform int k = 0; k < depth; ++k) {
        foreach (j = 0 ... 24) {
            for (uniform int i = 0; i < 4; ++i)
                sums[i][j] += a[k * 4 + i] * b[k * 24 + j];
        }
    }
    foreach (i = 0 ... 4, j = 0 ... 24) {
        c[i * 24 + j] = sums[i][j];
    }
}

// The count of the inner loop depends on the outer one.
// CHECK-LABEL: define {{.*}} @median_
// CHECK-NOT: alloca
// CHECK: ret <8 x float>
unmasked float median(const varying float values[]) {
    float sorted[7];
    for (uniform int i = 0; i < 7; ++i)
        sorted[i] = values[i];
    for (uniform int pass = 1; pass < 7; ++pass) {
        for (uniform int i = 0; i < 7 - pass; ++i) {
            if (sorted[i] > sorted[i + 1]) {
                float larger = sorted[i];
                sorted[i] = sorted[i + 1];
                sorted[i + 1] = larger;
            }
        }
    }
    return sorted[3];
}

// The whole gangs get a sum for each of the 20 scalars, and the tail keeps its loop, two iterations at a time.
// CHECK-LABEL: define {{.*}} @moments(
// CHECK-COUNT-2: @llvm.masked.load
// CHECK-NOT: @llvm.masked.load
// CHECK: ret void
export void moments(uniform float out[], const uniform float values[], uniform int count) {
    uniform float sums[20] = {0};
    foreach (i = 0 ... count) {
        for (uniform int k = 0; k < 20; ++k)
            sums[k] += reduce_add(values[k * count + i]);
    }
    for (uniform int k = 0; k < 20; ++k)
        out[k] = sums[k];
}

// A loop over the lanes of a vector gets constant shuffles.
// WIDE-LABEL: define {{.*}} @spread_
// WIDE-NOT: permvar
// WIDE-NOT: br i1
// WIDE: ret <16 x float>
unmasked float spread(float x, const uniform float rows[], uniform int width) {
    float sum = 0;
    for (uniform int lane = 0; lane < programCount; ++lane)
        sum += shuffle(x, lane) * sqrt(rows[lane * width + programIndex] * x + 1) / (x - lane) + shuffle(sum, lane);
    return sum;
}
