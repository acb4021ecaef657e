// What is loaded at one coordinate of a tile repeats along the other, also round a varying loop.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'gather repeat' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int opaque(uniform int value);

static noinline unmasked void filter(uniform int out[], const uniform int weights[], const uniform int starts[],
                                     uniform int height, uniform int width) {
    foreach_tiled (y = 0 ... height, x = 0 ... width) {
        int sum = 0;
        for (int i = starts[x]; i < starts[x + 1]; ++i) {
            // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: the lanes of this gather repeat, so it loads only 4 of them
            sum += weights[i];
            // These differ in every lane.
            sum += 3 * weights[i + y];
        }
        for (int i = starts[y]; i < starts[y + 1]; ++i) {
            // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: the lanes of this gather repeat, so it loads only 2 of them
            sum += 7 * weights[i];
            // The lanes of a row part company here.
            if (x % 3 == 0)
                sum += 11 * weights[i * i % 64];
        }
        out[y * width + x] = sum;
    }
}

export uniform int check() {
    uniform int weights[64], starts[12], out[121];
    for (uniform int i = 0; i < 64; ++i)
        weights[i] = i * i * opaque(13) % 101;
    for (uniform int i = 0; i < 12; ++i)
        starts[i] = i * i / 3;
    filter(out, weights, starts, opaque(9), opaque(11));
    for (uniform int y = 0; y < 9; ++y) {
        for (uniform int x = 0; x < 11; ++x) {
            uniform int sum = 0;
            for (uniform int i = starts[x]; i < starts[x + 1]; ++i)
                sum += weights[i] + 3 * weights[i + y];
            for (uniform int i = starts[y]; i < starts[y + 1]; ++i)
                sum += 7 * weights[i] + (x % 3 == 0 ? 11 * weights[i * i % 64] : 0);
            if (out[11 * y + x] != sum)
                return 1 + 11 * y + x;
        }
    }
    return 0;
}
