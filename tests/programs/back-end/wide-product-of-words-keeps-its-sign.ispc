// llvm/llvm-project#218844. A 64-bit product of 16-bit numbers is shifted by more than 16 and cut to 16 bits.
extern "C" uniform int opaque(uniform int value);

#define COUNT 37

static noinline void scale(uniform int16 a[], uniform int16 b[], uniform int16 out[][COUNT], uniform int count) {
    foreach (i = 0 ... count) {
        out[0][i] = ((int64)a[i] * b[i]) >> 20;
        out[1][i] = ((int64)a[i] * 12345) >> 17;
        out[2][i] = ((int64)b[i] * -321) >> 40;
    }
}

export uniform int check() {
    uniform int16 a[COUNT], b[COUNT], out[3][COUNT];
    for (uniform int i = 0; i < COUNT; ++i) {
        a[i] = opaque(1700 * i - 30000);
        b[i] = opaque(25000 - 900 * i);
    }
    scale(a, b, out, opaque(COUNT));
    for (uniform int i = 0; i < COUNT; ++i) {
        if (out[0][i] != ((uniform int)a[i] * b[i]) >> 20)
            return 1;
        if (out[1][i] != ((uniform int)a[i] * 12345) >> 17)
            return 2;
        if (out[2][i] != (b[i] > 0 ? -1 : 0))
            return 3;
    }
    return 0;
}
