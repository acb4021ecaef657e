// Interleaved loops give the results of their scalar twins, for every length of remainder and for overlapping buffers.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --opt=disable-fma --remarks %s -o %t.o 2>&1 | FileCheck %s
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 --opt=disable-fma %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

#define STEPS(KIND, START, RESULT)                                                                                     \
    KIND float x = START;                                                                                              \
    KIND int steps = 0;                                                                                                \
    for (; steps < 20; ++steps) {                                                                                      \
        if (x > 50)                                                                                                    \
            break;                                                                                                     \
        x = x * x * 0.5f + 0.75f;                                                                                      \
    }                                                                                                                  \
    RESULT = steps;

struct Buffers {
    uniform float *uniform out;
    uniform float *uniform input;
};

static noinline unmasked void escape(uniform Buffers &buffers, uniform int count) {
    uniform float *uniform out = buffers.out;
    uniform float *uniform input = buffers.input;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} gangs of this loop run side by side, if a check finds
    foreach (i = 0 ... count) {
        STEPS(varying, input[i], out[i])
    }
}

// The sum is carried from gang to gang, and one branch has a uniform effect.
static noinline unmasked float powers(const uniform float input[], uniform int count, uniform int depth) {
    float sum = 0;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} gangs of this loop run side by side
    foreach (i = 0 ... count) {
        float x = input[i];
        uniform float step = 1;
        if (x > 2.5f) {
            step = input[0] + input[1];
        }
        for (uniform int k = 0; k < depth; ++k)
            x = x * 0.5f + step;
        sum += x;
    }
    return sum;
}

static noinline unmasked float powersAlone(const uniform float input[], uniform int count, uniform int depth) {
    float sum = 0;
#pragma nounroll
    foreach (i = 0 ... count) {
        float x = input[i];
        uniform float step = 1;
        if (x > 2.5f) {
            step = input[0] + input[1];
        }
        for (uniform int k = 0; k < depth; ++k)
            x = x * 0.5f + step;
        sum += x;
    }
    return sum;
}

static noinline unmasked void multiply(uniform float c[], const uniform float a[], const uniform float b[],
                                       uniform int rows, uniform int columns, uniform int depth, uniform int pitch) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} iterations of this loop run side by side, if a check finds
    for (uniform int row = 0; row < rows; ++row) {
        foreach (column = 0 ... columns) {
            float sum = 0;
            for (uniform int k = 0; k < depth; ++k)
                sum += a[row * depth + k] * b[k * columns + column];
            c[row * pitch + column] = sum;
        }
    }
}

static uniform float *uniform floats(uniform int count) {
    uniform float *uniform values = (uniform float *uniform)guarded_end(4 * count);
    for (uniform int i = 0; i < count; ++i)
        values[i] = (i * 37 % 101) * 0.03125f;
    return values;
}

// The output starts `shift` elements after the input, so that later gangs read what earlier ones wrote.
static uniform bool escapeAgrees(uniform int count, uniform int shift) {
    uniform float *uniform found = floats(count + shift), *uniform wanted = floats(count + shift);
    uniform Buffers buffers = {found + shift, found};
    escape(buffers, count);
    for (uniform int i = 0; i < count; ++i) {
        STEPS(uniform, wanted[i], wanted[i + shift])
    }
    for (uniform int i = 0; i < count + shift; ++i)
        if (found[i] != wanted[i])
            return false;
    return true;
}

// With a pitch below the length of a row, later rows overwrite earlier ones.
static uniform bool productAgrees(uniform int rows, uniform int columns, uniform int pitch) {
    uniform int depth = opaque(5), size = (rows - 1) * pitch + columns;
    uniform float *uniform a = floats(rows * depth), *uniform b = floats(depth * columns);
    uniform float *uniform found = floats(size), *uniform wanted = floats(size);
    multiply(found, a, b, rows, columns, depth, pitch);
    for (uniform int i = 0; i < rows * columns; ++i) {
        uniform float sum = 0;
        for (uniform int k = 0; k < depth; ++k)
            sum += a[i / columns * depth + k] * b[k * columns + i % columns];
        wanted[i / columns * pitch + i % columns] = sum;
    }
    for (uniform int i = 0; i < size; ++i)
        if (found[i] != wanted[i])
            return false;
    return true;
}

export uniform int check() {
    for (uniform int count = opaque(2); count < 10 * programCount; count += 7) {
        for (uniform int gangs = 0; gangs < 6; ++gangs)
            if (!escapeAgrees(count, gangs * programCount))
                return 1;
        uniform float *uniform input = floats(count);
        if (powers(input, count, opaque(3)) != powersAlone(input, count, opaque(3)))
            return 2;
        for (uniform int rows = 1; rows < 20; rows += 4)
            if (!productAgrees(rows, count, count) || !productAgrees(rows, count, count - 1))
                return 3;
    }
    return 0;
}
