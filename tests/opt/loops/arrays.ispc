// Small local arrays live in registers when every index is a constant after unrolling.
//
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s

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
