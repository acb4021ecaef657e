// LLVM's vectoriser includes the offset that is never chosen in its test for overlaps, whose lower bound then wraps
// round (llvm/llvm-project#223668).
// targets: avx2-i32x8 avx512skx-x16
extern "C" uniform int opaque(uniform int value);

static uniform int cells[256];

static noinline unmasked void spread(uniform int out[], const uniform int valid[], uniform int count) {
    for (uniform int64 i = 0; i < count; ++i) {
        const uniform int64 offset = valid[i] != 0 ? 32 : -(1ll << 47);
        out[i] = cells[i + offset] + (cells[i + 16] >> 20) + 1;
    }
}

export uniform int check() {
    uniform int valid[200];
    for (uniform int i = 0; i < 200; ++i)
        valid[i] = opaque(1);
    spread(cells + opaque(33), valid, opaque(200));
    for (uniform int i = 0; i < 200; ++i)
        if (cells[33 + i] != i + 1)
            return 1;
    return 0;
}
