// LLVM's vectoriser tests that a 32-bit counter does not wrap, and takes that to cover one of 8 bits.
// targets: avx2-i32x8 avx512skx-x16
extern "C" uniform int opaque(uniform int value);

static noinline unmasked void triples(uniform double middle[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        for (uniform int c = 0; c < 3; ++c)
            middle[(uniform int)(uniform int8)(i + 122) * 3 + c] = 1;
}

static noinline unmasked void pairs(uniform int out[], const uniform int8 middle[], uniform int count) {
    for (uniform uint64 i = 0; i < (uniform uint64)count; ++i)
        out[(uniform int)i] = (uniform int)middle[(uniform int8)((uniform int)i + 250)] + middle[(uniform int)i];
}

static noinline unmasked void ring(uniform int out[], const uniform int values[], uniform uint32 count) {
    for (uniform uint64 i = 0; i < count + 1ull; ++i)
        out[(uniform uint32)i + 300] = values[(i + 200) & 255];
}

export uniform int check() {
    uniform double cells[1024] = {};
    triples(cells + 384, opaque(32));
    for (uniform int i = 0; i < 1024; ++i)
        if (cells[i] != (i < 3 * 26 || (i >= 3 * 250 && i < 768) ? 1 : 0))
            return 1;

    uniform int8 bytes[512];
    uniform int values[512], out[512];
    for (uniform int i = 0; i < 512; ++i) {
        bytes[i] = i / 5;
        values[i] = i;
    }
    pairs(out, bytes + 128, opaque(200));
    for (uniform int i = 0; i < 200; ++i)
        if (out[i] != (i + 122) % 256 / 5 + (i + 128) / 5)
            return 2;
    ring(out, values, opaque(199));
    for (uniform int i = 0; i < 200; ++i)
        if (out[i + 300] != (i + 200) % 256)
            return 3;
    return 0;
}
