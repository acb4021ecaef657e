// A run of gathers has a scalar path for gangs that lie in one cell. Lanes that are off do not count.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'lanes agree' | FileCheck %s
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

struct Slope {
    int16 across, down;
    int level;
};

#define CORNERS(x, y, sum)                                                                                             \
    for (uniform int corner = 0; corner < 12; ++corner) {                                                               \
        int at = order[(order[(y + corner / 3) & mask] + x + corner % 3) & mask];                                      \
        sum = 3 * sum + slopes[at].across * part + slopes[at].down + slopes[at].level;                                 \
    }

static noinline unmasked void noise(uniform uint out[], const uniform float places[], uniform int count,
                                    const uniform int order[], const uniform Slope slopes[], uniform int mask) {
    foreach (part = 0 ... count) {
        uint sum = 0;
        if (places[part] >= 0) {
            int x = (int)places[part], y = (int)(0.3f * places[part]);
            // CHECK: remark: these {{[0-9]+}} gathers become scalar loads whenever the lanes agree
#pragma unroll
            CORNERS(x, y, sum)
        }
        out[part] = sum;
    }
}

export uniform int check() {
    static uniform float places[500];
    static uniform uint found[500];
    static uniform int order[64];
    static uniform Slope slopes[64];
    const uniform int mask = opaque(63);
    for (uniform int i = 0; i < 64; ++i) {
        order[i] = (i * 29 + 7) & 63;
        uniform Slope slope = {i - 30, 100 - 7 * i, i * i};
        slopes[i] = slope;
    }
    for (uniform int i = 0; i < 500; ++i)
        places[i] = i % 5 == 0 ? -1e9f : 0.045f * i;
    noise(found, places, opaque(500), order + opaque(0), slopes + opaque(0), mask);
    for (uniform int part = 0; part < 500; ++part) {
        uint sum = 0;
        if (places[part] >= 0) {
            uniform int x = (uniform int)places[part], y = (uniform int)(0.3f * places[part]);
            CORNERS(x, y, sum)
        }
        if (found[part] != extract(sum, 0))
            return 1 + part;
    }
    return 0;
}
