// Independent calls of a maths function share one test for rare arguments, whose path saves the registers itself.
//
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @turn_
// CHECK: br i1
// CHECK-COUNT-3: call preserve_allcc
// CHECK-NOT: br i1
// CHECK: ret <8 x float>
unmasked float turn(float a, float b, float c) { return sin(a) * cos(b) * sin(c); }

// CHECK-LABEL: define {{.*}} @nested_
// CHECK-COUNT-2: br i1
unmasked float nested(float a) { return sin(sin(a)); }
