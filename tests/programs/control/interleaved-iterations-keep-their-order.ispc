// Loops that are worth interleaving, and whose iterations meet in memory in ways that are easy to miss.

extern "C" uniform int opaque(uniform int value);

#define ROWS 128
#define ROW(values, row) values[(row) * programCount + programIndex]

static uniform float found[ROWS * programCount], wanted[ROWS * programCount];

struct Buffers {
    uniform float *uniform out;
    uniform float *uniform input;
};

static inline float settle(float x, uniform int depth) {
    for (uniform int k = 0; k < depth; ++k)
        x = x * 0.5f + 1;
    return x;
}

// A call that touches memory keeps the loop around it from being interleaved.
static inline float settleAlone(float x, uniform int depth) { return settle(x, opaque(depth)); }

// The second loop starts where the first ends.
#define RELAY(SETTLE)                                                                                                  \
    uniform float *uniform out = buffers.out, *uniform input = buffers.input;                                          \
    uniform int row = 0;                                                                                               \
    do {                                                                                                               \
        ROW(out, row) = SETTLE(ROW(out, row), depth);                                                                  \
        row += 3;                                                                                                      \
    } while (row < middle);                                                                                            \
    do {                                                                                                               \
        ROW(out, 2 * row) = SETTLE(ROW(input, row), depth);                                                            \
    } while (++row < ROWS / 2);

static noinline unmasked void relay(uniform Buffers &buffers, uniform int middle, uniform int depth) { RELAY(settle) }
static noinline unmasked void relayAlone(uniform Buffers &buffers, uniform int middle, uniform int depth) {
    RELAY(settleAlone)
}

// Each iteration feeds the next, in the lanes below a limit that is far beyond the gang.
static noinline unmasked void feed(uniform float values[], uniform int rows, uniform uint64 limit, uniform int depth) {
    for (uniform int row = 0; row < rows; ++row) {
        float x = settle(ROW(values, row), depth);
        if ((uint64)programIndex < limit)
            ROW(values, row + 1) = x;
    }
}

// One store, in a cycle with two ways in, reaches the rows of later iterations.
static noinline unmasked void smear(uniform float values[], uniform int rows, uniform int depth) {
    for (uniform int row = 0; row < rows; ++row) {
        float x = settle(row + programIndex, depth);
        uniform int k = 0;
        if (depth & 1)
            goto step;
    store:
        ROW(values, row + k) = x;
        ++k;
    step:
        x += 1;
        if (k < depth)
            goto store;
    }
}

// Compares the two arrays, and fills them afresh.
static uniform bool agree() {
    uniform bool same = true;
    for (uniform int i = 0; i < ROWS * programCount; ++i) {
        same = same && found[i] == wanted[i];
        found[i] = wanted[i] = i % 101;
    }
    return same;
}

export uniform int check() {
    const uniform int depth = opaque(3), rows = opaque(20);
    agree();
    for (uniform int middle = opaque(10); middle < 40; ++middle) {
        uniform Buffers interleaved = {found, found + 40 * programCount}, alone = {wanted, wanted + 40 * programCount};
        relay(interleaved, middle, depth);
        relayAlone(alone, middle, depth);
        if (!agree())
            return 1;
    }

    feed(found, rows, (uniform int64)opaque(-1), depth);
    for (uniform int row = 0; row < rows; ++row)
        ROW(wanted, row + 1) = settleAlone(ROW(wanted, row), depth);
    if (!agree())
        return 2;

    smear(found, rows, depth);
    for (uniform int row = 0; row < rows; ++row)
        for (uniform int k = 0; k < depth; ++k)
            ROW(wanted, row + k) = settleAlone(row + programIndex, depth) + 1 + k;
    return agree() ? 0 : 3;
}
