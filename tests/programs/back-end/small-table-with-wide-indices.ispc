// A look-up in four elements by indices that were doubles. LLVM cannot join it from permutations of half a register.
// targets: avx2-i32x8 avx512skx-x16 avx512skx-x32 avx512skx-x64
extern "C" uniform int opaque(uniform int value);

static const uniform float table[4] = {1.5f, 20, -0.625f, 1};

static noinline unmasked void lookUp(uniform float out[], uniform int words[], const uniform int input[],
                                     uniform int count) {
    foreach (i = 0 ... count) {
        const double x = input[i];
        out[i] = max(table[(uint16)clamp(x, 0.0d, 57344.0d) & 3], -1e6f);
        words[i] ^= (int16)clamp(x, -28672.0d, 28672.0d);
    }
}

export uniform int check() {
    uniform int input[131], words[131] = {};
    uniform float out[131];
    for (uniform int i = 0; i < 131; ++i)
        input[i] = i * opaque(7);
    lookUp(out, words, input, opaque(131));
    for (uniform int i = 0; i < 131; ++i)
        if (out[i] != table[input[i] & 3] || words[i] != input[i])
            return 1 + i;
    return 0;
}
