// Code whose lanes are usually all on has a copy without the mask.
//
// RUN: %weft --target=avx2-i32x8 --remarks --emit-llvm-text %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ll

// CHECK-LABEL: define {{.*}} @said_
// CHECK: icmp eq i8 %{{.*}}, -1
// CHECK: fadd
// CHECK-NOT: select
// CHECK: br
unmasked double said(double sum, float x) {
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} remark: this branch has a copy without a mask
    cif (x > 0)
        sum += x;
    return sum;
}

// CHECK-LABEL: define {{.*}} @inRange_
// CHECK: store <8 x float>
unmasked void inRange(uniform float out[], uniform int first, uniform int count) {
    const int i = first + programIndex;
    if (i >= count)
        return;
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} remark: these stores have a copy without a mask
    out[i] = 1;
}

// A mask that comes from data may be anything. Where it is empty, the slow store is skipped.
// CHECK-LABEL: define {{.*}} @fromData_
// CHECK-NOT: store <8 x float>
// CHECK: br i1
// CHECK-NOT: store <8 x float>
// CHECK: call void @llvm.masked.store
unmasked void fromData(uniform float out[], float x) {
    if (x > 0)
        out[programIndex] = x;
}
