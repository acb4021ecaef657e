// A loop that runs through a short local array is unrolled whatever its count, and the array lives in registers.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --pic --target=avx2-i32x8 %s -o %t.o && %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

// CHECK-LABEL: define {{.*}}@spread
// CHECK-NOT:   alloca
// CHECK:       {{^}}}
export uniform int spread(const uniform int pixels[], uniform int rows, uniform int channels) {
    int sums[4];
    for (uniform int c = 0; c < channels; ++c)
        sums[c] = c;
    for (uniform int row = 0; row < rows; ++row)
        for (uniform int c = 0; c < channels; ++c)
            sums[c] += pixels[row + c + programIndex];
    int total = 0;
    for (uniform int c = 0; c < channels; ++c)
        total = 10 * total + sums[c];
    return extract(total, 0);
}

// The count exceeds the array, which only the first iterations touch.
static noinline uniform int firstFew(uniform int count) {
    uniform int kept[2] = {0, 0}, total = 0;
    for (uniform int i = 0; i < count; ++i) {
        if (i < 2)
            kept[i] = i + 1;
        total += i * i ^ 5;
    }
    return total + kept[0] + kept[1];
}

export uniform int check() {
    const uniform int pixels[16] = {1, 0, 2, 1, 0};
    const uniform int totals[5] = {0, 1, 13, 135, 1354};
    for (uniform int channels = 0; channels <= 4; ++channels)
        if (spread(pixels, opaque(2), opaque(channels)) != totals[channels])
            return 1 + channels;
    return firstFew(opaque(4)) == 5 + 4 + 1 + 12 + 3 ? 0 : 6;
}
