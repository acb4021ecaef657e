// All rows of these tiles but the first are known to be off, and lie past the end of the array.
// targets: avx2-i32x8 avx2-i32x16 avx2-i8x32
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline unmasked void narrow(uniform uint16 out[], uniform int64 wide[]) {
    foreach_tiled (y = 0 ... 1, x = 2 ... 15) {
        const int value = wide[y + x];
        out[x] = (int8)(y * 15);
        out[y + x] = (int8)value;
    }
}

export uniform int check() {
    uniform int64 *uniform wide = (uniform int64 *uniform)guarded_end(8 * 15);
    uniform uint16 *uniform out = (uniform uint16 *uniform)guarded_end(2 * 15 * opaque(1));
    for (uniform int i = 0; i < 15; ++i)
        wide[i] = 256 + i;
    narrow(opaque(1) ? out : NULL, opaque(1) ? wide : NULL);
    for (uniform int i = 2; i < 15; ++i)
        if (out[i] != i)
            return i;
    return 0;
}
