// A logarithm under a mask puts 1 into the lanes that are off, so the blends that lead to it are not needed.
// RUN: %weft --target=avx2-i32x8 --print-after-each %s -o %t.o 2>&1 | FileCheck %s

// CHECK-LABEL: After memory/drop-dead-lanes
// CHECK-LABEL: define {{.*}}@f_
// CHECK-NOT:   __ispc_blend
// CHECK:       call {{.*}}@__ispc_one_where_off
// CHECK:       call {{.*}}@__ispc_log
unmasked float f(float x, float y) {
    float result = 0;
    if (x > y) {
        x *= y;
        x += 3;
        result = log(x);
    }
    return result;
}
