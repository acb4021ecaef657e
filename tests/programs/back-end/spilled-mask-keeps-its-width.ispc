// With many masks live, some are spilled. One of eight lanes must still touch no more than eight bytes.
// targets: avx2-i32x8 avx512skx-x8 avx512skx-x32
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline void rows(uniform int64 wide[], uniform int8 narrow[], uniform int height, uniform int width) {
    foreach_tiled (y = 0 ... height, x = 0 ... width) {
        const int64 value = wide[y * width + x];
        const int8 step = narrow[y * width + x];
        wide[y * width + x] = value + step;
        foreach_unique (distinct in (int)step) {
        }
    }
}

export uniform int check() {
    const uniform int height = opaque(3), width = opaque(6), count = height * width;
    uniform int64 *uniform wide = (uniform int64 *uniform)guarded_end(8 * count);
    uniform int8 *uniform narrow = guarded_end(count);
    for (uniform int i = 0; i < count; ++i) {
        wide[i] = 100;
        narrow[i] = i;
    }
    rows(wide, narrow, height, width);
    for (uniform int i = 0; i < count; ++i)
        if (wide[i] != 100 + i)
            return 1 + i;
    return 0;
}
