// Idle lanes take up later iterations only in a long loop, whose lanes neither read nor lie next to each other.
//
// RUN: %weft --target=avx2-i32x8 --remarks --wno-perf %s -o %t.o 2>&1 \
// RUN:   | grep 'take up later' | FileCheck %s --implicit-check-not=remark:

static inline uint32 stir(uint32 x, uniform int rounds) {
#pragma nounroll
    for (uniform int round = 0; round < rounds; ++round)
        x = (x ^ x >> 13) * 0x5bd1e995u + round;
    return x;
}

export void in_place(uniform uint32 seeds[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 x = seeds[i];
        // CHECK: :[[@LINE+1]]:{{.*}} remark: lanes that leave this loop early take up later iterations of the foreach
        while (x % 4 != 0)
            x = stir(x, 200);
        seeds[i] = x;
    }
}

export void bounded(uniform uint32 out[], const uniform uint32 seeds[], uniform int count, uniform int most) {
    foreach (i = 0 ... count) {
        uint32 x = seeds[i];
        // CHECK: :[[@LINE+1]]:{{.*}} remark: lanes that leave
        for (uniform int step = 0; step < most; ++step) {
            x = stir(x, 200);
            if (x % 4 == 0)
                break;
        }
        out[i] = x;
    }
}

export void short_loop(uniform uint32 seeds[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 x = seeds[i];
        while (x % 4 != 0)
            x = stir(x, 2);
        seeds[i] = x;
    }
}

export void across_lanes(uniform uint32 seeds[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 x = seeds[i];
        while (x % 4 != 0)
            x = stir(x, 200) + reduce_max(x);
        seeds[i] = x;
    }
}

export void neighbours(uniform uint32 out[], const uniform uint32 rows[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 x = i;
        for (int row = 0; x % 4 != 0; ++row)
            x = stir(x, 200) + rows[row * count + i];
        out[i] = x;
    }
}

export void after_earlier_gangs(uniform uint32 seeds[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 x = seeds[i];
        while (x % 4 != 0)
            x = stir(x, 200) + seeds[x % 64];
        seeds[i] = x;
    }
}
