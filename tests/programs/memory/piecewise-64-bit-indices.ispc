// Clamps, edge tests, shifts and remainders of a 64-bit index reach the right element, also where the index wraps.
extern "C" uniform int opaque(uniform int value);

static uniform int table[256];

// Defines a function that compares a vector loop with a scalar one. `i` counts up from about `start`, and may wrap.
#define AGREES(name, T, INDEX)                                                                                         \
    static noinline uniform bool name(uniform uint64 start, uniform T edge) {                                          \
        uniform int found[100];                                                                                        \
        foreach (int64 k = 0 ... opaque(100)) {                                                                        \
            const T i = (uint64)k + (start & ~63ull);                                                                  \
            found[k] = table[INDEX];                                                                                   \
        }                                                                                                              \
        for (uniform int k = 0; k < 100; ++k) {                                                                        \
            const uniform T i = (uniform uint64)k + (start & ~63ull);                                                  \
            if (found[k] != table[INDEX])                                                                              \
                return false;                                                                                          \
        }                                                                                                              \
        return true;                                                                                                   \
    }
#define BOTH(name, INDEX) AGREES(name, int64, INDEX) AGREES(name##Unsigned, uint64, INDEX)
// Keeps an index inside the table without hiding its shape.
#define LOW(x) (uint8)(x)

BOTH(least, LOW(min(i, edge)))
BOTH(greatest, LOW(max(i, edge)))
BOTH(chosen, LOW(i < edge ? i : edge - edge))
BOTH(halved, LOW(i / 2))
BOTH(shifted, LOW(i >> 2))
BOTH(remainder, LOW(i % (edge | 64)))
BOTH(ring, (uint64)i + 5 & 127)
BOTH(masked, LOW((uint64)i + 5 & (uniform uint64)edge + 26))
BOTH(quotient, LOW(i / (edge | 64)))

#define TRY(name)                                                                                                      \
    if (!name(starts[a], edge) || !name##Unsigned(starts[a], edge))                                                    \
    return __LINE__

export uniform int check() {
    foreach (i = 0 ... 256)
        table[i] = i * i + 1;
    const uniform uint64 starts[] = {0, -64ll, 1ull << 32, (1ull << 60) - 64, (1ull << 63) - 64, 1ull << 63, -(1ll << 60)};
    for (uniform int a = 0; a < opaque(7); ++a)
        for (uniform int b = 0; b < opaque(7); ++b) {
            const uniform uint64 edge = starts[b] + 37;
            TRY(least);
            TRY(greatest);
            TRY(chosen);
            TRY(halved);
            TRY(shifted);
            TRY(remainder);
            TRY(ring);
            TRY(masked);
            TRY(quotient);
        }
    return 0;
}
