// What the lanes that leave early cost those that stay.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// The mask that remains after a `return` does not wait for a test of who took it.
// CHECK-LABEL: define {{.*}} @remaining_
// CHECK-NOT: sext i1
// CHECK-NOT: select i1
// CHECK: ret
float remaining(float x, const uniform float steps[], uniform int count) {
    if (x <= 0)
        return 0;
    for (uniform int i = 0; i < count; ++i)
        x = x * x + steps[i];
    return x;
}

static inline bool reaches(float square, float &distance) {
    if (square > 0) {
        distance = sqrt(square) / 3;
        return distance > 1;
    }
    return false;
}

// The blend is in the arm, and the way round it does nothing.
// CHECK-LABEL: define {{.*}} @nearest_
// CHECK: fdiv
// CHECK-NOT: br
// CHECK: select <8 x i1> %{{.*}}, <8 x float>
// CHECK-NOT: select
// CHECK: ret
unmasked float nearest(float square, float last) {
    float distance;
    if (reaches(square, distance))
        last = distance;
    return last;
}

// Counters that are declared outside their loops keep their shapes.
// CHECK-LABEL: define {{.*}} @declaredFirst_
// CHECK-NOT: gather
// CHECK: ret void
unmasked void declaredFirst(uniform float out[], const uniform float from[], uniform int rows, uniform int columns) {
    int plane, y, x;
    for (plane = 0; plane < 3; ++plane)
        for (y = 0; y < rows; ++y)
            for (x = programIndex; x < columns; x += programCount)
                out[(plane * rows + y) * columns + x] = from[y * columns + x];
}
