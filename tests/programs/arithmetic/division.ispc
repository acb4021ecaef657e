// Varying division and remainder agree with the scalar instruction, for uniform, invariant and varying divisors.
// flags: --wno-perf
extern "C" uniform int opaque(uniform int value);

#define COUNT 200

// Powers of two and their neighbours, both signs, small numbers and scattered ones.
static uniform uint64 sample(uniform int i, uniform int bits) {
    uniform uint64 power = (uniform uint64)1 << (bits - 1 - i / 6 * 3 % bits);
    uniform uint64 near = power + i % 3 - 1;
    if (i < 140)
        return i % 6 < 3 ? near : -near;
    return i < 160 ? (uniform uint64)(uniform int64)(i - 150) : (i * 0x9e3779b97f4a7c15ull) >> (i % 50);
}

#define DEFINE(name, T, R)                                                                                             \
    static noinline unmasked void name##_by_uniform(uniform T q[], uniform T r[], uniform T x[], uniform T d,          \
                                                    uniform int n) {                                                   \
        foreach (i = 0 ... n) {                                                                                        \
            q[i] = (R)x[i] / (R)d;                                                                                     \
            r[i] = (R)x[i] % (R)d;                                                                                     \
        }                                                                                                              \
    }                                                                                                                  \
    static noinline unmasked void name##_by_invariant(uniform T q[], uniform T r[], uniform T x[], T d,                \
                                                      uniform int n) {                                                 \
        foreach (i = 0 ... n) {                                                                                        \
            q[i] = (R)x[i] / (R)d;                                                                                     \
            r[i] = (R)x[i] % (R)d;                                                                                     \
        }                                                                                                              \
    }                                                                                                                  \
    static noinline unmasked void name##_by_varying(uniform T q[], uniform T r[], uniform T x[], uniform T d[],        \
                                                    uniform int n) {                                                   \
        foreach (i = 0 ... n) {                                                                                        \
            q[i] = (R)x[i] / (R)d[i];                                                                                  \
            r[i] = (R)x[i] % (R)d[i];                                                                                  \
        }                                                                                                              \
    }                                                                                                                  \
    static noinline unmasked uniform bool name() {                                                                     \
        uniform T x[COUNT], d[COUNT], q[3][COUNT], r[3][COUNT];                                                        \
        uniform int n = opaque(COUNT - 1), bits = 8 * sizeof(uniform T);                                               \
        for (uniform int j = 0; j < n; ++j) {                                                                          \
            uniform T by = sample(j, bits);                                                                            \
            if (by == 0)                                                                                               \
                continue;                                                                                              \
            for (uniform int i = 0; i < n; ++i) {                                                                      \
                x[i] = sample(i, bits);                                                                                \
                d[i] = by;                                                                                             \
                if (by < 0 && by == -1 && sizeof(uniform R) == sizeof(uniform T))                                      \
                    x[i] |= 1;                                                                                         \
            }                                                                                                          \
            name##_by_uniform(q[0], r[0], x, by, n);                                                                   \
            name##_by_invariant(q[1], r[1], x, by, n);                                                                 \
            name##_by_varying(q[2], r[2], x, d, n);                                                                    \
            for (uniform int i = 0; i < 3 * n; ++i)                                                                    \
                if (q[i / n][i % n] != (uniform T)((R)x[i % n] / (R)by) ||                                             \
                    r[i / n][i % n] != (uniform T)((R)x[i % n] % (R)by))                                               \
                    return true;                                                                                       \
        }                                                                                                              \
        return false;                                                                                                  \
    }

DEFINE(bytes, int8, int8)
DEFINE(unsigned_words, uint16, uint16)
DEFINE(words_as_ints, int16, int32)
DEFINE(ints, int32, int32)
DEFINE(unsigned_ints, uint32, uint32)
DEFINE(ints_as_longs, int32, int64)
DEFINE(longs, int64, int64)
DEFINE(unsigned_longs, uint64, uint64)

export uniform int check() {
    if (bytes() || unsigned_words() || words_as_ints())
        return 1;
    if (ints() || unsigned_ints())
        return 2;
    return ints_as_longs() || longs() || unsigned_longs() ? 3 : 0;
}
