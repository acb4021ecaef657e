// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'constant table' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

static const uniform int steps[2][3] = {{-8, 2, 16777217}, {-17, 5, 60}};
uniform int changing[2] = {1, 2};

export uniform int check() {
    const uniform int one = opaque(1);
    // CHECK: :[[@LINE+1]]:{{.*}} remark: a constant table was converted to floating point at compile time
    const uniform float asSigned = steps[one][one - 1];
    // CHECK: :[[@LINE+1]]:{{.*}} remark: a constant table was converted to floating point at compile time
    const uniform float asUnsigned = (uniform uint32)steps[opaque(0)][opaque(0)];
    // CHECK: :[[@LINE+1]]:{{.*}} remark: a constant table was converted to floating point at compile time
    const uniform float rounded = steps[0][opaque(2)];
    changing[one] = 7;
    const uniform float changed = changing[opaque(1)];
    return opaque(intbits(asSigned)) == intbits(-17.0f) && opaque(intbits(asUnsigned)) == intbits(4294967296.0f) &&
                   opaque(intbits(rounded)) == intbits(16777216.0f) && opaque(intbits(changed)) == intbits(7.0f)
               ? 0
               : 1;
}
