// A uniform loop around a foreach of two or three elements is vectorised across its own iterations.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --pic --target=avx2-i32x8 %s -o %t.o && %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

// CHECK-LABEL: define {{.*}}@firstTwo
// CHECK:       store <{{8|16}} x float>
export void firstTwo(uniform float out[], const uniform float pixels[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        foreach (c = 0 ... 2)
            out[2 * i + c] = pixels[4 * i + c] + 0.5f;
}

// The tail has one lane, and what its inner loop loads is read after that loop.
noinline unmasked void addLast(uniform float values[], uniform int rows, uniform int turns) {
    for (uniform int row = 0; row < rows; ++row)
        foreach (i = 0 ... programCount + 1) {
            float last = 1;
            for (uniform int turn = 0; turn < turns; ++turn)
                last = values[i];
            values[i] += (uint)(int)last >> 1;
        }
}

export uniform int check() {
    uniform float values[programCount + 1];
    foreach (i = 0 ... programCount + 1)
        values[i] = 8;
    addLast(values, opaque(2), opaque(3));
    if (values[0] != 18 || values[programCount] != 18)
        return -1;
    for (uniform int count = opaque(1); count < 70; ++count) {
        uniform float *uniform pixels = (uniform float *uniform)guarded_end(4 * (4 * count - 2));
        uniform float *uniform out = (uniform float *uniform)guarded_end(4 * 2 * count);
        for (uniform int i = 0; i < 4 * count - 2; ++i)
            pixels[i] = i;
        firstTwo(out, pixels, count);
        for (uniform int i = 0; i < 2 * count; ++i)
            if (out[i] != i / 2 * 4 + i % 2 + 0.5f)
                return count;
    }
    return 0;
}
