// A public function blends into its caller's variable, and still masks the stores that it makes for anyone else.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'blends into' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

noinline void keepLeast(int &least, int x) {
    if (x < least)
        least = x;
}

export uniform int check() {
    int least = 4;
    uniform int *uniform three = (uniform int *uniform)guarded_end(12);
    three[0] = three[1] = three[2] = 1;
    if (programIndex < opaque(3)) {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: this call goes to a copy of the function that blends into local variables
        keepLeast(least, programIndex);
    }
    // The other lanes of this one cannot be written.
    varying int *uniform part = (varying int *uniform)(three + 3 - programCount);
    if (programIndex >= programCount - opaque(3))
        keepLeast(*part, programIndex - programCount + 3);
    if (any(least != (programIndex < 3 ? programIndex : 4)))
        return 1;
    return three[0] == 0 && three[1] == 1 && three[2] == 1 ? 0 : 2;
}
