// Gangs run side by side through calls, divergent loops and local arrays, and give what they give one at a time.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'gangs of this loop' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

struct Point {
    float x, y;
};

static float field(Point p) { return sqrt(sqrt(p.x * p.x + 1) + abs(p.y)) / (2 + abs(p.x)); }

static float march(Point p, float limit) {
    for (int step = 0; step < 40; ++step) {
        float d = field(p);
        if (d < limit)
            return exp(-p.x) + step;
        p.x += d;
        if (p.x > 30)
            break;
    }
    return -1;
}

// Each lane has a stack, and its depth differs.
static float unwind(float x, int depth) {
    float stack[40];
    int top = 0;
    for (; top < depth; ++top)
        stack[top] = x = sqrt(sqrt(sqrt(sqrt(x + top) + 1) + 2) + 3);
    while (top > 0)
        x = sqrt(sqrt(sqrt(x + stack[--top]) + 1) + 2);
    return x;
}

struct Table {
    uniform float *uniform starts;
};
static uniform Table table;

static noinline unmasked void marchAll(uniform float out[], uniform int count) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count) {
        Point p = {table.starts[i], i};
        out[i] = i % 19 < 9 ? march(p, 0.1f + 0.01f * (i % 23)) : 0;
    }
}

static noinline unmasked void unwindAll(uniform float out[], const uniform float starts[], uniform int count) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count)
        out[i] = unwind(starts[i], i % 32 < 8 ? 0 : i % 37);
}

// Every gang adds to the same elements, so they keep their order.
static noinline unmasked void mixAll(uniform float sums[], const uniform float starts[], uniform int count, uniform int frames) {
    foreach (i = 0 ... count) {
        float x = starts[i];
        for (uniform int f = 0; f < frames; ++f) {
            x = sqrt(sqrt(x + 1) + 2);
            sums[f] = 0.5f * sums[f] + reduce_add(x);
        }
    }
}

static bool settles(float &x) {
    for (int step = 0; step < 12; ++step) {
        float next = sqrt(sqrt(sqrt(x + 1) + 2) + 3) + 0.5f * x;
        if (abs(next - x) < 0.004f)
            return true;
        x = next;
    }
    return false;
}

// The sum is in a branch, and its terms keep their order.
static noinline unmasked float sumSettled(const uniform float starts[], uniform int count) {
    float sum = 0;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count) {
        float x = starts[i];
        if (settles(x))
            sum += sqrt(sqrt(x + i));
    }
    return sum;
}

// The gangs are columns of a grid. With a short pitch they meet, and must go in turn.
static noinline unmasked void sweep(uniform float grid[], uniform int count, uniform int rows, uniform int pitch) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side, if a check
    foreach (i = 0 ... count) {
        float x = 0;
        for (uniform int row = 0; row < rows; ++row)
            grid[row * pitch + i] = x = sqrt(sqrt(x + grid[row * pitch + i]) + 1);
    }
}

static noinline bool settlesOne(float &x) { return settles(x); }
static noinline float marchOne(Point p, float limit) { return march(p, limit); }
static noinline float unwindOne(float x, int depth) { return unwind(x, depth); }

export uniform int check() {
    static uniform float starts[203], found[203];
    const uniform int count = opaque(203);
    foreach (i = 0 ... count)
        starts[i] = (i * 37 % 101) * 0.125f;
    table.starts = starts + opaque(0);

    marchAll(found + opaque(0), count);
    foreach (i = 0 ... count) {
        Point p = {starts[i], i};
        found[i] -= i % 19 < 9 ? marchOne(p, 0.1f + 0.01f * (i % 23)) : 0;
    }
    for (uniform int i = 0; i < count; ++i)
        if (found[i] != 0)
            return 1;

    unwindAll(found + opaque(0), starts + opaque(0), count);
    foreach (i = 0 ... count)
        found[i] -= unwindOne(starts[i], i % 32 < 8 ? 0 : i % 37);
    for (uniform int i = 0; i < count; ++i)
        if (found[i] != 0)
            return 2;

    float sum = 0;
#pragma nounroll
    foreach (i = 0 ... count) {
        float x = starts[i];
        if (settlesOne(x))
            sum += sqrt(sqrt(x + i));
    }
    if (any(sum == 0 || sum != sumSettled(starts, count)))
        return 3;

    for (uniform int pitch = -40; pitch <= 40; pitch += 4) {
        uniform float wanted[203];
        foreach (i = 0 ... count)
            found[i] = wanted[i] = starts[i];
        sweep(found + 80, opaque(32), opaque(3), pitch);
        for (uniform int first = 80; first < 112; first += opaque(8))
            sweep(wanted + first, opaque(8), opaque(3), pitch);
        for (uniform int i = 0; i < count; ++i)
            if (found[i] != wanted[i])
                return 4;
    }

    foreach (i = 0 ... 6)
        found[i] = 0;
    mixAll(found, starts, 16, opaque(3));
    mixAll(found + 3, starts, 8, opaque(3));
    mixAll(found + 3, starts + 8, 8, opaque(3));
    return found[0] == found[3] && found[2] == found[5] ? 0 : 5;
}
