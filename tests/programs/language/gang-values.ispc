// The values that the gang and the task system provide have addresses, and every lane of them can be read there.
// targets: sse2-i32x4 avx2-i32x8
#include "Inputs/expect.isph"

static noinline uniform int at(const void *uniform lanes, uniform int lane) {
    return ((const uniform int *uniform)lanes)[lane];
}

task void record(uniform int seen[]) { seen[taskIndex] = at(&taskIndex, 0) + 10 * at(&taskCount, 0); }

export uniform int check() {
    const varying int *uniform index = &programIndex;
    EXPECT(*index == programIndex && at(&programCount, 0) == programCount);
    if (programIndex == opaque(1))
        EXPECT(at(&__mask, 0) == 0 && at(&__mask, 1) == -1 && at(&programIndex, 3) == 3);
    uniform int seen[2];
    launch[2] record(seen);
    sync;
    EXPECT(seen[0] == 20 && seen[1] == 21);
    return 0;
}
