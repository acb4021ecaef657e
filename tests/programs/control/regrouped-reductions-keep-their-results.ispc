// Minima, maxima and their positions give each lane what a plain loop over its elements would, with NaNs, zeros of both
// signs and ties anywhere in the array.
extern "C" uniform int opaque(uniform int value);

#define REDUCTION(NAME, T, STEP)                                                                                       \
    static noinline uniform bool NAME(const uniform T values[], uniform int count, uniform T start) {                 \
        T best = start;                                                                                                \
        int where = -1;                                                                                                \
        foreach (i = 0 ... count) {                                                                                    \
            const T x = values[i];                                                                                     \
            STEP;                                                                                                      \
        }                                                                                                              \
        const T found = best;                                                                                          \
        const int foundAt = where;                                                                                     \
        for (uniform int lane = 0; lane < programCount; ++lane) {                                                      \
            uniform T best = start;                                                                                    \
            uniform int where = -1;                                                                                    \
            for (uniform int i = lane; i < count; i += opaque(programCount)) {                                         \
                const uniform T x = values[i];                                                                         \
                STEP;                                                                                                  \
            }                                                                                                          \
            if (where != extract(foundAt, lane) || !same(best, extract(found, lane)))                                  \
                return false;                                                                                          \
        }                                                                                                              \
        return true;                                                                                                   \
    }

static uniform bool same(uniform float a, uniform float b) { return intbits(a) == intbits(b) || (a != a && b != b); }
static uniform bool same(uniform int a, uniform int b) { return a == b; }

REDUCTION(keepsOld, float, best = x < best ? x : best)
REDUCTION(takesNan, float, best = best < x ? best : x)
REDUCTION(takesTies, float, best = x >= best ? x : best)
REDUCTION(firstLeast, float, if (x < best) { best = x; where = i; })
REDUCTION(lastLeast, float, if (x <= best) { best = x; where = i; })
REDUCTION(firstGreatest, int, if (best < x) { best = x; where = i; })
REDUCTION(least, int, best = min(best, 5 - x * x * x))
REDUCTION(difference, int, if (x > 1) best -= x)
REDUCTION(mixed, int, best = (best ^ x) ^ (x << 3))

export uniform int check() {
    const uniform float kinds[] = {0, floatbits(0x80000000), 1, -1, floatbits(0x7fc00000), floatbits(0x7f800000), 0, 2};
    uniform float reals[600];
    uniform int wholes[600];
    uniform uint32 state = 1;
    for (uniform int round = 0; round < 60; ++round) {
        const uniform int count = opaque(10 * round), variety = 2 + round % 7;
        for (uniform int i = 0; i < count; ++i) {
            state = state * 1664525 + 1013904223;
            wholes[i] = (state >> 16) % variety;
            reals[i] = kinds[wholes[i]];
        }
        const uniform float start = kinds[round % 8];
        if (!keepsOld(reals, count, start) || !takesNan(reals, count, start) || !takesTies(reals, count, start) ||
            !firstLeast(reals, count, start) || !lastLeast(reals, count, start) ||
            !firstGreatest(wholes, count, round % 5) || !difference(wholes, count, 9) || !mixed(wholes, count, 9) ||
            !least(wholes, count, 9))
            return 1 + round;
    }
    return 0;
}
