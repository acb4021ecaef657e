// Varying 64-bit division is right for operands of every length, on both sides of a multiple, and where their ranges
// are known.
// flags: --wno-perf
extern "C" uniform int opaque(uniform int value);

#ifndef ROUNDS
#define ROUNDS 3
#endif

static uint64 next(uint64 &state) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 29;
}

// A number of exactly `bits` bits: scattered, or just above or below a power of two.
static uint64 of_length(uint64 &state, uniform int bits) {
    const uint64 pick = next(state), digits = next(state) >> (int)(pick >> 8 & 1) * (int)(pick >> 16 & 63);
    return ((pick >> 32 & 1) != 0 ? ~digits : digits | 1ull << 63) >> (64 - bits) | 1ull << (bits - 1);
}

static noinline uint64 any_by_any(uint64 a, uint64 b) { return a / b; }
static noinline uint64 any_by_word(uint64 a, uint32 b) { return a / b; }
static noinline uint64 short_by_any(uint64 a, uint64 b) { return (a & 0x3fffffffffull) / b; }
static noinline uint64 any_by_short(uint64 a, uint64 b) { return a / (b & 0xfffffffffffffull); }

static uniform bool is_wrong(uint64 quotient, uint64 a, uint64 b) {
    for (uniform int lane = 0; lane < programCount; ++lane)
        if (extract(quotient, lane) != extract(a, lane) / extract(b, lane))
            return true;
    return false;
}

export uniform int check() {
    uint64 state = opaque(1) + programIndex;
    for (uniform int round = 0; round < ROUNDS; ++round) {
        for (uniform int above = 1; above <= 64; ++above) {
            for (uniform int below = 1; below <= 64; ++below) {
                const uint64 b = of_length(state, below);
                uint64 a = of_length(state, above);
                if (round % 3 != 0)
                    a -= a % b + round % 3 - 1;
                if (is_wrong(any_by_any(a, b), a, b))
                    return 1;
                if (below <= 32 && is_wrong(any_by_word(a, b), a, b))
                    return 2;
                if (is_wrong(short_by_any(a, b), a & 0x3fffffffffull, b))
                    return 3;
                if (below <= 52 && is_wrong(any_by_short(a, b), a, b))
                    return 4;
            }
        }
    }
    return 0;
}
