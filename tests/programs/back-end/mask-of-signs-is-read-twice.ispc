// llvm/llvm-project#198197. A mask of sign bits is read as a whole, and then for one lane.
// targets: avx2-i32x8 avx512skx-x4 avx512skx-x8
extern "C" uniform int opaque(uniform int value);

static noinline uniform bool signs(uniform int values[], uniform int &all) {
    const bool negative = values[programIndex] < 0;
    all = packmask(negative);
    return extract(negative, 2);
}

export uniform int check() {
    for (uniform int bits = 0; bits < opaque(16); ++bits) {
        uniform int values[programCount], all;
        for (uniform int lane = 0; lane < programCount; ++lane)
            values[lane] = opaque(-((bits >> lane) & 1));
        if (signs(values, all) != ((bits & 4) != 0) || all != bits)
            return 1 + bits;
    }
    return 0;
}
