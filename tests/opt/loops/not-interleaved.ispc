// Calls do not overlap for standing side by side, and large local arrays get no more than a second copy.
//
// RUN: %weft --target=avx512skx-x16 --tune=zen4 --remarks %s -o %t.o 2>&1 | grep 'gangs of this loop' \
// RUN:   | FileCheck %s --implicit-check-not=remark

static noinline float twice(float x) { return x + x; }

export void calls(uniform float values[], uniform int count) {
    foreach (i = 0 ... count)
        values[i] = twice(twice(values[i]));
}

#define SWEEP(name, length)                                                                                            \
    export void name(uniform float values[], uniform int count, uniform int steps) {                                   \
        foreach (i = 0 ... count) {                                                                                    \
            float kept[length], x = values[i];                                                                         \
            for (uniform int step = 0; step < steps; ++step)                                                           \
                kept[step] = x = 1 / (x * x + 1);                                                                      \
            for (uniform int step = steps - 1; step >= 0; --step)                                                      \
                x = x * kept[step] + 1;                                                                                \
            values[i] = x;                                                                                             \
        }                                                                                                              \
    }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 4 gangs
SWEEP(small, 64)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 2 gangs
SWEEP(large, 512)
