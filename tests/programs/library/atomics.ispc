// Each form of each atomic operation acts as if the lanes that are on took turns, lowest first.
#include "expect.isph"

#define EXPECT_TURNS(T, function, updated)                                                                             \
    for (uniform int pattern = 0; pattern < kPatterns; ++pattern) {                                                    \
        uniform T want[programCount], old = 22, one = 22, cells[2] = {22, 22}, alone = 22;                             \
        for (uniform int lane = 0; lane < programCount; ++lane) {                                                      \
            if (!is_on(pattern, lane))                                                                                 \
                continue;                                                                                              \
            const uniform T value = (uniform T)((lane * 13 + 20) % 32 - 3);                                            \
            want[lane] = old;                                                                                          \
            EXPECT(function(&alone, value) == old);                                                                    \
            old = updated;                                                                                             \
        }                                                                                                              \
        const T value = (T)((LANE * 13 + 20) % 32 - 3);                                                                \
        if (lanes_of(pattern))                                                                                         \
            EXPECT(function(&one, value) == want[programIndex] &&                                                      \
                   function(&cells[min(LANE + 1, 1)], value) == want[programIndex]);                                   \
        EXPECT(alone == old && one == old && cells[1] == old && cells[0] == 22);                                       \
    }

#define EXPECT_EXCHANGES(T, function)                                                                                  \
    {                                                                                                                  \
        uniform T one = 0, cells[2] = {0, 1};                                                                          \
        EXPECT(function(&one, (T)LANE, (T)(LANE + 1)) == programIndex && one == programCount);                         \
        EXPECT(function(&one, (uniform T)1, (uniform T)2) == programCount && one == programCount);                     \
        EXPECT(function(&cells[LANE % 2], (T)LANE, (T)(LANE + 2)) == programIndex && cells[1] == programCount + 1);    \
    }

#define DEFINE_CHECKS(scope)                                                                                           \
    static void scope##_atomics() {                                                                                    \
        EXPECT_TURNS(int32, atomic_add_##scope, old + value)                                                           \
        EXPECT_TURNS(float, atomic_add_##scope, old + value)                                                           \
        EXPECT_TURNS(uint64, atomic_subtract_##scope, old - value)                                                     \
        EXPECT_TURNS(int32, atomic_min_##scope, value < old ? value : old)                                             \
        EXPECT_TURNS(double, atomic_min_##scope, value < old ? value : old)                                            \
        EXPECT_TURNS(uint32, atomic_max_##scope, value > old ? value : old)                                            \
        EXPECT_TURNS(float, atomic_max_##scope, value > old ? value : old)                                             \
        EXPECT_TURNS(int64, atomic_max_##scope, value > old ? value : old)                                             \
        EXPECT_TURNS(int64, atomic_and_##scope, old & value)                                                           \
        EXPECT_TURNS(uint32, atomic_or_##scope, old | value)                                                           \
        EXPECT_TURNS(int32, atomic_xor_##scope, old ^ value)                                                           \
        EXPECT_TURNS(double, atomic_swap_##scope, value)                                                               \
        EXPECT_EXCHANGES(int64, atomic_compare_exchange_##scope)                                                       \
        EXPECT_EXCHANGES(float, atomic_compare_exchange_##scope)                                                       \
        uniform int8 bytes[programCount + 1];                                                                          \
        void *uniform pointer = NULL;                                                                                  \
        EXPECT(atomic_swap_##scope(&pointer, (void *uniform)bytes) == NULL);                                           \
        EXPECT(atomic_compare_exchange_##scope(&pointer, bytes + LANE, bytes + LANE + 1) == bytes + programIndex);     \
        EXPECT(pointer == bytes + programCount);                                                                       \
    }

DEFINE_CHECKS(global)
DEFINE_CHECKS(local)

// A NaN gives way to any number, whether it is in memory or in a lane.
static void global_extremes_of_nan() {
    const uniform float nan = floatbits(opaque(0x7fc00000));
    uniform float least = nan, greatest = nan;
    EXPECT(isnan(atomic_min_global(&least, LANE + nan)) && isnan(least));
    const float value = LANE % 2 == 0 ? nan : (float)LANE;
    const float foundLeast = atomic_min_global(&least, value), foundGreatest = atomic_max_global(&greatest, value);
    EXPECT(programIndex < 2 ? isnan(foundLeast) : foundLeast == 1);
    EXPECT(programIndex < 2 ? isnan(foundGreatest) : foundGreatest == (programIndex & -2) - 1);
    EXPECT(least == 1 && greatest == programCount - 1);
}

export uniform int check() {
    global_extremes_of_nan();
    global_atomics();
    local_atomics();
    return failure;
}
