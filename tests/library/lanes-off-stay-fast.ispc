// Lanes that are off reach `log` and `pow` as 1, so that they cannot send the gang down the slow path.
// RUN: %weft --target=avx2-i32x8 --print-after-each %s -o %t.o 2> %t.log
// RUN: sed -n '/After library.fold-library/,/After library.expand-maths/p' %t.log | FileCheck %s

// CHECK-LABEL: define {{.*}}@guarded_log
// CHECK: call {{.*}}@__ispc_one_where_off
// CHECK: call {{.*}}@__ispc_log
export void guarded_log(uniform float values[]) {
    const float x = values[programIndex];
    if (x > 0)
        values[programIndex] = log(x);
}

// CHECK-LABEL: define {{.*}}@guarded_pow
// CHECK: call {{.*}}@__ispc_one_where_off
// CHECK: call {{.*}}@__ispc_pow
export void guarded_pow(uniform float values[]) {
    const float x = values[programIndex];
    if (x > 0)
        values[programIndex] = pow(x, 2.2f);
}
