// Widened loops keep the totals of their sums, each lane's own sum where that is read, and their order under aliasing.
#include "Inputs/buffers.isph"

#define TOTAL(name, T, term)                                                                                           \
    static noinline unmasked uniform bool name(uniform int n) {                                                        \
        const uniform T *uniform a = (uniform T * uniform) buffer(0, (n + 1) * sizeof(uniform T), true, n);            \
        const int weight = (int8)(programIndex * 37 + n);                                                              \
        int sum = 1;                                                                                                   \
        uniform int want = programCount;                                                                               \
        for (uniform int pass = opaque(2); pass > 0; --pass) {                                                         \
            foreach (i = 0 ... n)                                                                                      \
                sum += term;                                                                                           \
            for (uniform int i = 0; i < n; ++i) {                                                                      \
                const uniform int weight = (uniform int8)(i % programCount * 37 + n);                                  \
                want += term;                                                                                          \
            }                                                                                                          \
        }                                                                                                              \
        return reduce_add(sum) != want;                                                                                \
    }

TOTAL(bytes, uint8, a[i])
TOTAL(signed_bytes, int8, a[i])
TOTAL(differences, uint8, abs((int)a[i] - (int)a[i + 1]))
TOTAL(clamped_differences, uint8, abs((int)a[max(i - 1, 0)] - (int)a[min(i + 2, n)]))
TOTAL(products, int8, (int)a[i] * (int)a[i + 1])
TOTAL(word_products, int16, (int)a[i] * ((int)a[i + 1] >> 10))
TOTAL(weighted_by_lane, int16, (int)a[i] * weight)
TOTAL(offset_by_lane, uint8, (int)a[i] + weight)

static noinline unmasked uniform bool lanes_keep_their_sums(uniform int n) {
    const uniform uint8 *uniform a = (uniform uint8 * uniform) buffer(0, n, true, n);
    int sum = 0;
    foreach (i = 0 ... n)
        sum += a[i];
    uniform int want = 0;
    for (uniform int i = 1; i < n; i += programCount)
        want += a[i];
    return extract(sum, 1) == want;
}

struct Buffers {
    uniform uint8 *uniform to, *uniform from;
};

static noinline unmasked void increment(uniform Buffers buffers, uniform int n) {
    uniform uint8 *uniform to = buffers.to, *uniform from = buffers.from;
    foreach (i = 0 ... n)
        to[i] = from[i] + 1;
}

// A gang reads before it writes, and sees what the gangs before it wrote.
static noinline unmasked uniform bool gangs_stay_in_order(uniform int distance) {
    const uniform int n = 5 * programCount, bytes = n + 2 * 300;
    uniform uint8 *uniform got = (uniform uint8 * uniform) buffer(1, bytes, true, 0) + 300;
    uniform uint8 *uniform want = (uniform uint8 * uniform) buffer(2, bytes, true, 0) + 300;
    uniform Buffers buffers = {got + distance, got};
    increment(buffers, n);
    for (uniform int first = 0; first < n; first += programCount) {
        uniform uint8 read[programCount];
        for (uniform int lane = 0; lane < programCount; ++lane)
            read[lane] = want[first + lane];
        for (uniform int lane = 0; lane < programCount; ++lane)
            want[first + lane + distance] = read[lane] + 1;
    }
    return !differ(got - 300, want - 300, bytes);
}

// With constant counts there are no tails, and one loop leads straight into the next.
static noinline unmasked uniform bool adjacent_loops_agree(uniform int shift) {
    uniform uint8 *uniform a = (uniform uint8 * uniform) buffer(0, 4096, true, 0);
    uniform uint8 *uniform got = (uniform uint8 * uniform) buffer(1, 4096 + shift, true, 0);
    uniform uint8 *uniform want = (uniform uint8 * uniform) buffer(2, 4096 + shift, true, 0);
    for (uniform int i = 0; i < 4096; ++i)
        want[i + shift] = (a[i] + 1) * 3;
    foreach (i = 0 ... 4096)
        a[i] += 1;
    foreach (i = 0 ... 4096)
        got[i + shift] = a[i] * 3;
    return !differ(got, want, 4096 + shift);
}

export uniform int check() {
    if (!adjacent_loops_agree(opaque(5)))
        return 4;
    for (uniform int n = 1; n < 270; ++n) {
        if (bytes(n) || signed_bytes(n) || differences(n) || clamped_differences(n) || products(n) || word_products(n))
            return 1;
        if (weighted_by_lane(n) || offset_by_lane(n))
            return 5;
        if (!lanes_keep_their_sums(n))
            return 2;
        if (!gangs_stay_in_order(n - 135))
            return 3;
    }
    return 0;
}
