// Products may wait for the end of their loop and read their operands in place, but no program can tell.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

typedef matrix<int32, 4, 16, matrix_acc> Sum;
typedef matrix<uint8, 4, 8, matrix_a> Left;
typedef matrix<int8, 8, 16, matrix_b> Right;

static uniform uint8 left[4 * 8];
static uniform int8 right[8 * 16];

static noinline void setOperands(uniform int a, uniform int b) {
    foreach (i = 0 ... 4 * 8) left[i] = a;
    foreach (i = 0 ... 8 * 16) right[i] = b;
}

static noinline uniform bool holds(const Sum &c, uniform int value) {
    uniform int out[4 * 16];
    matrix_store(c, out, 16);
    for (uniform int i = 0; i < 4 * 16; ++i)
        if (out[i] != value) return false;
    return true;
}

// Adds 8 * left * right.
static inline void step(Sum &c) {
    Left a;
    Right b;
    matrix_load(a, left, 8);
    matrix_load(b, right, 64, matrix_packed);
    matrix_mad(c, a, b);
}

static noinline uniform bool operandsChangeInTheLoop(uniform int n) {
    Sum c;
    matrix_fill(c, 1);
    for (uniform int i = 1; i <= n; ++i) {
        setOperands(i, -1);
        step(c);
    }
    return holds(c, 1 - 8 * n * (n + 1) / 2);
}

static noinline uniform bool operandsChangeAfterTheirLoads() {
    setOperands(2, 3);
    Left a;
    Right b;
    matrix_load(a, left, 8);
    matrix_load(b, right, 64, matrix_packed);
    if (opaque(1)) setOperands(0, 0);
    Sum c;
    matrix_fill(c, 0);
    matrix_mad(c, a, b);
    return holds(c, 48);
}

static noinline uniform bool operandComesFromTheTurnBefore(uniform int n) {
    setOperands(1, 1);
    Left a;
    Right b;
    matrix_fill(a, 10);
    matrix_fill(b, 1);
    Sum c;
    matrix_fill(c, 0);
    for (uniform int i = 0; i < n; ++i) {
        matrix_mad(c, a, b);
        matrix_load(a, left, 8);
    }
    return holds(c, 80 + 8 * (n - 1));
}

static noinline uniform bool loopEndsEarly(uniform int n, uniform int breakAt, uniform int returnAt) {
    setOperands(1, 1);
    Sum c;
    matrix_fill(c, 3);
    uniform int done = 0;
    for (uniform int i = 0; i < n; ++i) {
        if (i == breakAt) break;
        if (i % 4 == 1) continue;
        step(c);
        ++done;
        if (i == returnAt) return holds(c, 3 + 8 * done);
    }
    return holds(c, 3 + 8 * done);
}

static noinline uniform bool loopWatchesTheSum() {
    setOperands(1, 1);
    Sum c;
    matrix_fill(c, 0);
    uniform int iterations = 0;
    for (; iterations < 100 && !holds(c, 40); ++iterations) step(c);
    return iterations == 5;
}

static noinline uniform bool loopsNestAndFollow(uniform int n) {
    setOperands(1, 1);
    Sum c, d;
    matrix_fill(c, 1);
    matrix_fill(d, 2);
    for (uniform int i = 0; i < n; ++i) {
        for (uniform int j = 0; j < i; ++j) {
            step(c);
            step(d);
        }
        step(c);
    }
    step(d);
    return holds(c, 1 + 4 * n * (n + 1)) && holds(d, 10 + 4 * n * (n - 1));
}

// The two pointers name one matrix.
static noinline uniform bool sumsMayBeOne(uniform int n) {
    setOperands(1, 1);
    Sum sums[2];
    Sum *uniform c = &sums[opaque(1)], *uniform d = &sums[opaque(1)];
    matrix_fill(*c, 1);
    matrix_fill(*d, 2);
    for (uniform int i = 0; i < n; ++i) {
        step(*c);
        step(*d);
    }
    return holds(sums[1], 2 + 16 * n);
}

// The result replaces its own right operand, which every block of registers reads.
static noinline uniform bool resultOverwritesOperand(uniform int iterations) {
    uniform float data[32 * 32];
    foreach (i = 0 ... 32 * 32) data[i] = 1;
    matrix<float, 32, 32, matrix_acc> c;
    matrix<float, 32, 32, matrix_a> a;
    matrix<float, 32, 32, matrix_b> b;
    matrix_fill(a, 2);
    matrix_fill(c, 0);
    for (uniform int i = 0; i < iterations; ++i) {
        matrix_load(b, data, 32);
        matrix_mad(c, a, b);
    }
    matrix_store(c, data, 32);
    return data[0] == 64 * iterations && data[32 * 32 - 1] == 64 * iterations;
}

// The sum is stored after each inner loop, and goes on growing.
static noinline uniform bool sumOutlivesItsStore(uniform int n) {
    setOperands(1, 1);
    uniform int out[4 * 16];
    Sum c;
    matrix_fill(c, 0);
    for (uniform int i = 0; i < n; ++i) {
        for (uniform int j = 0; j < n; ++j) step(c);
        matrix_store(c, out, 16);
    }
    return out[63] == 8 * n * n;
}

export uniform int check() {
    if (!operandsChangeInTheLoop(opaque(70))) return 1;
    if (!operandsChangeAfterTheirLoads()) return 2;
    if (!operandComesFromTheTurnBefore(opaque(5))) return 3;
    if (!loopEndsEarly(opaque(0), -1, -1)) return 4;
    if (!loopEndsEarly(100, opaque(50), -1)) return 5;
    if (!loopEndsEarly(100, -1, opaque(42))) return 6;
    if (!loopWatchesTheSum()) return 7;
    if (!loopsNestAndFollow(opaque(12))) return 8;
    if (!sumsMayBeOne(opaque(40))) return 9;
    if (!resultOverwritesOperand(opaque(2))) return 10;
    if (!sumOutlivesItsStore(opaque(3))) return 11;
    return 0;
}
