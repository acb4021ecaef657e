// The low bits of a foreach index are constant only where every gang starts at a multiple of the gang's width.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s
// RUN: %weft --pic --target=avx2-i32x8 %s -o %t.o && %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

// CHECK-LABEL: define {{.*}}@fromZero(
// CHECK:       store <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>
export void fromZero(uniform int out[], uniform int count) {
    foreach (i = 0 ... count)
        out[i] = i & 3;
}

static noinline unmasked void fromAnywhere(uniform int out[], uniform int first) {
    foreach (i = first ... first + 20)
        out[i - first] = (i & 3) + 10 * (i % 4) + 100 * (i & 15);
}

export uniform int check() {
    uniform int out[20];
    for (uniform int first = opaque(-9); first < 9; ++first) {
        fromAnywhere(out, first);
        for (uniform int i = first; i < first + 20; ++i)
            if (out[i - first] != (i & 3) + 10 * (i % 4) + 100 * (i & 15))
                return 1;
    }
    fromZero(out, opaque(19));
    return out[7] == 3 && out[18] == 2 ? 0 : 2;
}
