// An soa pointer that may point into the middle of a block is tested once, and then read by whole vectors.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int opaque(uniform int value);

struct Point {
    int x, y;
};

static noinline unmasked void products(uniform int out[], soa<8> Point *uniform points, uniform int count) {
    foreach (i = 0 ... count) {
        // CHECK: :[[@LINE+1]]:{{.*}} remark: gather of consecutive elements became one vector access
        out[i] = points[i].x * points[i].y;
    }
}

export uniform int check() {
    soa<8> Point points[6];
    for (uniform int i = 0; i < 48; ++i) {
        points[i].x = i;
        points[i].y = opaque(100) - i;
    }
    for (uniform int first = 0; first < opaque(10); ++first) {
        uniform int out[37];
        products(out, &points[first], opaque(37));
        for (uniform int i = 0; i < 37; ++i)
            if (out[i] != (first + i) * (100 - first - i))
                return 1 + first;
    }
    return 0;
}
