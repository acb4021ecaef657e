// Three plain accesses beat a masked one only where masks are vectors.
//
// RUN: %weft --target=avx512skx-x16 --emit-llvm-text %s -o - | FileCheck %s --check-prefixes=CHECK,MASKED
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN

// CHECK-LABEL: define {{.*}} @three(
// CHECK-NOT: masked.store
__attribute__((external_only)) export void three(uniform float values[]) {
    foreach (i = 0 ... 3)
        values[i] *= 3;
}

// CHECK-LABEL: define {{.*}} @seven(
// MASKED: masked.store
// PLAIN-NOT: masked.store
__attribute__((external_only)) export void seven(uniform float values[]) {
    foreach (i = 0 ... 7)
        values[i] *= 3;
}

// The arithmetic is no wider than it need be.
// CHECK-LABEL: define {{.*}} @converted(
// CHECK: sitofp <4 x i32>
// CHECK: fmul {{.*}}<4 x float>
__attribute__((external_only)) export void converted(uniform float to[], const uniform int from[]) {
    foreach (i = 0 ... 3)
        to[i] = from[i] * 0.3f;
}
