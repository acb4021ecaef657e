// A frame is aligned only where vectors are spilled, and a constant that is used once is an operand in memory.
//
// RUN: %weft --target=avx2-i32x8 --emit-asm %s -o - | FileCheck %s

extern unmasked float other(float x);

// CHECK-LABEL: {{^}}spills_
// CHECK: andq $-32, %rsp
// CHECK: vmovaps %ymm{{.*}}(%rsp)
unmasked float spills(float x) { return other(x) + x; }

// CHECK-LABEL: {{^}}leaf_
// CHECK-NOT: %rsp
// CHECK-NOT: vbroadcast
// CHECK: vaddps .LCPI
// CHECK-NOT: vbroadcast
// CHECK: vmulps .LCPI
unmasked float leaf(float x) { return (x + 3) * 5; }

// A reversed mask is permuted in its wide form.
// CHECK-LABEL: {{^}}reversed_
// CHECK-NOT: vpack
// CHECK: ret
unmasked void reversed(uniform float out[], float x) {
    if (x > 0)
        out[7 - programIndex] = x;
}
