// An update of elements that no two lanes share is done in memory. Where they may, one lane's sum wins, as ever.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'became an update of each element in memory' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

static noinline unmasked void inColumns(uniform float bins[], int bin, float weight) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark
    bins[bin * programCount + programIndex] = weight - bins[bin * programCount + programIndex];
}

static noinline unmasked void overlapping(uniform int bins[], int bin) { ++bins[bin * 4 + programIndex]; }

export uniform int check() {
    uniform float columns[3 * programCount];
    uniform int shared[12];
    foreach (i = 0 ... 3 * programCount)
        columns[i] = i;
    foreach (i = 0 ... 12)
        shared[i] = 0;
    inColumns(columns, programIndex % opaque(3), 100 + programIndex);
    for (uniform int i = 0; i < 3 * programCount; ++i)
        if (columns[i] != (i / programCount == i % programCount % 3 ? 100 - i / programCount * programCount : i))
            return 1;
    overlapping(shared, programIndex < opaque(4) ? 1 : 0);
    return shared[3] == 0 && shared[4] == 1 && shared[7] == 1 && shared[8] == 0 ? 0 : 2;
}
