// A foreach visits exactly its range when that touches the largest or the least int.
extern "C" uniform int opaque(uniform int value);

static noinline uniform int64 sumRow(uniform int begin, uniform int end) {
    int64 sum = 0;
    foreach (i = begin ... end)
        sum += (int64)i - begin + 1;
    return reduce_add(sum);
}

static noinline uniform int64 sumTiles(uniform int begin, uniform int end) {
    int64 sum = 0;
    foreach_tiled (y = begin ... end, x = begin ... end)
        sum += ((int64)y - begin + 1) * ((int64)x - begin + 1);
    return reduce_add(sum);
}

export uniform int check() {
    for (uniform int count = opaque(0); count < 20; ++count) {
        const uniform int64 triangle = count * (count + 1) / 2;
        if (sumRow(INT32_MAX - count, INT32_MAX) != triangle || sumRow(INT32_MIN, INT32_MIN + count) != triangle)
            return 1;
        if (sumTiles(INT32_MAX - count, INT32_MAX) != triangle * triangle)
            return 2;
        if (sumTiles(INT32_MIN, INT32_MIN + count) != triangle * triangle)
            return 3;
    }
    return sumRow(opaque(INT32_MAX), opaque(INT32_MIN)) == 0 && sumTiles(opaque(5), opaque(-5)) == 0 ? 0 : 4;
}
