// A function that is not inlined still knows a uniform argument, and the index of its caller's `foreach`.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

static noinline int fetch(const uniform int values[], int at, int other) {
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} remark: gather of consecutive elements became one vector access
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: gather with one address became a scalar access
    return values[at] + 1000 * values[other];
}

// Here the first lanes are off, and their indices lie before the array.
static noinline int fetchLater(const uniform int values[], int at) { return values[at]; }

static noinline int fetchAny(const uniform int values[], int at) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: this load goes lane by lane
    return values[at];
}

export uniform int check() {
    static uniform int values[100], found[45];
    foreach (i = 0 ... 100)
        values[i] = i;
    const uniform int row = opaque(20);
    foreach (i = 0 ... opaque(45)) {
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: the called function is compiled for how the lanes of an argument differ
        found[i] = fetch(values + opaque(0), row + i, row) + fetchAny(values + opaque(0), i) + fetchAny(values, 2 * i);
        if (i >= 3)
            found[i] += fetchLater(values + opaque(0), i - 3);
    }
    for (uniform int i = 0; i < 45; ++i)
        if (found[i] != 20020 + 4 * i + max(i - 3, 0))
            return 1 + i;
    return 0;
}
