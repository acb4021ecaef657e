// A vector that a loop stores under a mask stays in a register. Afterwards just the lanes that were written are stored.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 \
// RUN:   | grep 'stays in a register' | sort -t: -k2 -nu | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

// The tail of the `foreach` reads under the mask that it writes under.
static noinline unmasked void addRows(uniform int sums[], const uniform int rows[], uniform int count, uniform int n) {
    for (uniform int row = 0; row < count; ++row)
        if (programIndex < n)
            // CHECK: :[[@LINE+1]]:{{.*}} remark: this value stays in a register, and is stored after the loop
            sums[programIndex] += rows[row] * programIndex;
}

// Nothing shows which lanes can be read before the loop.
static noinline unmasked void tally(uniform int counts[], const uniform int keys[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        if (keys[i] * keys[i] > programIndex * 10)
            // CHECK: :[[@LINE+1]]:{{.*}} remark: this value stays in a register, and is stored after the loop
            counts[programIndex] += keys[i] + 1;
}

// The loop reads what it stores through another address.
static noinline unmasked void feed(uniform int values[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        if (programIndex * programIndex < 5 + i)
            values[programIndex] += values[i % 3];
}

export uniform int check() {
    const uniform int numbers[] = {1, 5, 2, 4, 3};
    uniform int *uniform three = (uniform int *uniform)guarded_end(12);
    foreach (i = 0 ... 3)
        three[i] = 100;
    addRows(three, numbers, opaque(5), opaque(3));
    if (three[0] != 100 || three[1] != 115 || three[2] != 130)
        return 1;
    tally(three, numbers, opaque(5));
    if (three[0] != 120 || three[1] != 126 || three[2] != 136)
        return 2;
    feed(three, opaque(2));
    return three[0] == 486 && three[1] == 492 && three[2] == 502 ? 0 : 3;
}
