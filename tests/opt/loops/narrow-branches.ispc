// A `foreach` over bytes loses its branches, and then runs four gangs at a time.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'gangs at a time' | sort -t: -k2 -nu | FileCheck %s
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline unmasked void posterise(uniform uint8 out[], const uniform uint8 from[], uniform int count) {
    // CHECK: :[[@LINE+1]]:{{.*}} runs 4 gangs at a time
    foreach (i = 0 ... count) {
        const uint8 value = from[i];
        if (value < 40)
            out[i] = 0;
        else if (value < 100)
            out[i] = 85;
        else if (value < 180)
            out[i] = 170;
        else
            out[i] = 255;
    }
}

// Only the lanes that choose an array may read it.
static noinline unmasked void overlay(uniform uint8 out[], const uniform uint8 keys[], const uniform uint8 front[],
                                      uniform int count) {
    // CHECK: :[[@LINE+1]]:{{.*}} runs 4 gangs at a time
    foreach (i = 0 ... count)
        out[i] = keys[i] < 70 ? front[i] : 9;
}

export uniform int check() {
    uniform uint8 ramp[256], out[256];
    uniform uint8 *uniform front = (uniform uint8 *uniform)guarded_end(70);
    foreach (i = 0 ... 256)
        ramp[i] = i;
    foreach (i = 0 ... 70)
        front[i] = 3 * i;
    posterise(out, ramp, opaque(251));
    for (uniform int i = 0; i < 251; ++i)
        if (out[i] != 85 * ((i >= 40 ? 1 : 0) + (i >= 100 ? 1 : 0) + (i >= 180 ? 1 : 0)))
            return 1;
    overlay(out, ramp, front, opaque(251));
    for (uniform int i = 0; i < 251; ++i)
        if (out[i] != (i < 70 ? 3 * i : 9))
            return 2;
    return 0;
}
