// A maths function of what a loop does not change is computed before it, with its branch for rare arguments.
//
// RUN: %weft --target=avx2-i32x8 --remarks --opt=disable-loop-unroll --emit-llvm-text %s -o - 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// CHECK-LABEL: define {{.*}} @turn_
// CHECK: call {{.*}} @__reduce_beyond
// CHECK: [[LOOP:[a-z0-9.]+]]: {{.*}} preds = {{.*}}%[[LOOP]]
// CHECK-NOT: __reduce_beyond
// CHECK: {{^}}}
unmasked float turn(const uniform float values[], uniform int count, float angle) {
    float sum = 0;
    for (uniform int k = 0; k < count; ++k)
        // REMARK: :[[@LINE+1]]:{{.*}} remark: this gives the same in every iteration, and is computed before the loop
        sum += values[k] * sin(angle);
    return sum;
}
