// Lanes that leave a long loop early take up later iterations, and each iteration gives what it gives alone.
// flags: --wno-perf
extern "C" uniform int opaque(uniform int value);

#define COUNT 1500

// Enough work for a refill to be worth its cost.
template <typename T> inline T stir(T x) {
#pragma nounroll
    for (uniform int round = 0; round < 200; ++round)
        x = (x ^ x >> 13) * 0x5bd1e995u + round;
    return x;
}

template <typename T> inline T counted(T seed) {
    T x = seed;
    for (T step = 0; step < seed % 16; ++step)
        x = stir(x) + step;
    return x;
}

template <typename T> inline T searched(T seed, const uniform uint32 table[]) {
    for (uniform int step = 0; step < 9; ++step) {
        seed = stir(seed) ^ table[seed & 63];
        if (seed % 5 == 0)
            break;
        seed += step;
    }
    return seed;
}

template <typename T> inline T stacked(T seed) {
    T stack[8], depth = 1, sum = 0;
    stack[0] = seed;
    while (depth > 0) {
        const T top = stir(stack[--depth]);
        sum += top;
        if (top % 3 != 0 && depth < 6 && sum % 7 != 0) {
            stack[depth++] = top;
            stack[depth++] = top >> 9;
        }
    }
    return sum;
}

template <typename T> inline T returned(T seed) {
    while (true) {
        seed = stir(seed) + 1;
        if (seed % 7 == 0)
            return seed / 7;
        if (seed % 11 == 0)
            return 0;
    }
}

#define DEFINE(name, STATEMENT)                                                                                        \
    static noinline unmasked void name##_by_gangs(uniform uint32 out[], const uniform uint32 from[],                   \
                                                  const uniform uint32 table[], uniform int count) {                   \
        foreach (i = 0 ... count) {                                                                                    \
            STATEMENT;                                                                                                 \
        }                                                                                                              \
    }                                                                                                                  \
    static noinline unmasked void name##_alone(uniform uint32 out[], const uniform uint32 from[],                      \
                                               const uniform uint32 table[], uniform int count) {                      \
        for (uniform int i = 0; i < count; ++i) {                                                                      \
            STATEMENT;                                                                                                 \
        }                                                                                                              \
    }

DEFINE(count, out[i] = counted(from[i]))
DEFINE(search, out[i] = searched(from[i], table))
DEFINE(stack, out[i] = stacked(from[i]))
DEFINE(leave, out[i] = returned(from[i]))
DEFINE(some, if (i / 70 % 3 != 1 && from[i] % 4 != 0) out[i] = counted(from[i]))
// In place, this reads what a gang wrote a moment ago.
DEFINE(follow, out[i + 64] = counted(from[i]))

typedef unmasked void (*Kernel)(uniform uint32 out[], const uniform uint32 from[], const uniform uint32 table[],
                                uniform int count);

static uniform bool differ(uniform Kernel first, uniform Kernel second, uniform int count, uniform bool isInPlace) {
    uniform uint32 table[64], from[COUNT + 64], out[2][COUNT + 64];
    for (uniform int i = 0; i < COUNT + 64; ++i)
        table[i % 64] = from[i] = out[0][i] = out[1][i] = i * 2654435761u >> 7;
    first(out[0], isInPlace ? out[0] : from, table, count);
    second(out[1], isInPlace ? out[1] : from, table, count);
    for (uniform int i = 0; i < COUNT + 64; ++i)
        if (out[0][i] != out[1][i])
            return true;
    return false;
}

export uniform int check() {
    uniform Kernel kernels[][2] = {{count_by_gangs, count_alone}, {search_by_gangs, search_alone},
                                   {stack_by_gangs, stack_alone}, {leave_by_gangs, leave_alone},
                                   {some_by_gangs, some_alone},   {follow_by_gangs, follow_alone}};
    const uniform int counts[] = {70, 333, COUNT};
    for (uniform int kernel = 0; kernel < 6; ++kernel)
        for (uniform int trial = 0; trial < 6; ++trial)
            if (differ(kernels[kernel][0], kernels[kernel][1], opaque(counts[trial / 2]), trial % 2 == 1))
                return 10 * kernel + trial + 1;
    return 0;
}
