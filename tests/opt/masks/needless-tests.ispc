// Short conditions and strips of one length need no test of a mask.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --target=avx2-i32x8 --woff --emit-unoptimised-ir %s -o - | FileCheck %s --check-prefix=PLAIN

// CHECK-LABEL: define {{.*}} @inlined_
// CHECK-NOT: bitcast <8 x i1>
// CHECK: ret
unmasked bool inlined(float x, float y) { return x > 0 && abs(y) < 1; }

// CHECK-LABEL: define {{.*}} @strips_
// CHECK-NOT: x i1>
// CHECK: ret <8 x float>
unmasked float strips(const uniform float values[], uniform int length) {
    float sum = 0;
    for (int k = programIndex * length; k < (programIndex + 1) * length; ++k)
        sum += values[k];
    return sum;
}

// PLAIN-LABEL: define {{.*}} @elements.body
// PLAIN-NOT: movmsk
// PLAIN: ret
unmasked bool elements(float<3> p) { return p.x > 0 && p.y > 0 && p[2] > 0; }

// An index that is not known may be out of bounds when no lane asks for it.
// PLAIN-LABEL: define {{.*}} @unknownElement.body
// PLAIN: movmsk
// PLAIN: ret
unmasked bool unknownElement(float<3> p, uniform int k) { return p.x > 0 && p[k] > 0; }

// A minimum changes nothing where its own comparison fails.
// CHECK-LABEL: define {{.*}} @indexOfLeast_
// CHECK-NOT: bitcast <8 x i1>
// CHECK: ret <8 x i32>
unmasked int indexOfLeast(const int list[], uniform int length) {
    int least = list[0], where = 0;
    for (uniform int i = 1; i < length; ++i) {
        if (least > list[i]) {
            least = list[i];
            where = i;
        }
    }
    return where;
}
