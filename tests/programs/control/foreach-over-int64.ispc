// An int64 index visits each point of its range once, wherever the range lies.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

typedef int64 Wide;

static noinline uniform bool visitsEach(uniform int64 begin, uniform int count) {
    uniform int *uniform visits = (uniform int *uniform)guarded_end(count * sizeof(uniform int));
    foreach (i = 0 ... count)
        visits[i] = 0;
    foreach (int64 i = begin ... begin + count)
        ++visits[i - begin];
    foreach_tiled (const varying Wide i = begin ... begin + count)
        ++visits[i - begin];
    for (uniform int i = 0; i < count; ++i)
        if (visits[i] != 2)
            return false;
    return true;
}

static noinline uniform bool visitsBox(uniform int64 top, uniform int64 left, uniform int rows, uniform int columns) {
    uniform int visits[3][9][19] = {};
    foreach (int64 y = top ... top + rows, z = 0 ... 3, int64 x = left ... left + columns)
        ++visits[z][y - top][x - left];
    foreach_tiled (int z = 0 ... 3, int64 y = top ... top + rows, int64 x = left ... left + columns)
        ++visits[z][y - top][x - left];
    foreach_tiled (int64 y = top ... top + rows, x = 0 ... columns)
        for (uniform int z = 0; z < 3; ++z)
            ++visits[z][y - top][x];
    int wrong = 0;
    foreach (z = 0 ... 3, y = 0 ... 9, x = 0 ... 19)
        wrong += visits[z][y][x] != (y < rows && x < columns ? 3 : 0);
    return reduce_add(wrong) == 0;
}

// Loops over narrow elements run several gangs at a time, and clamps are tested before the loop.
static noinline uniform bool filtersBytes(uniform int64 begin, uniform int count) {
    uniform uint8 *uniform from = (uniform uint8 *uniform)guarded_end(count) - begin;
    uniform uint8 *uniform to = (uniform uint8 *uniform)guarded_end(count) - begin;
    const uniform int64 end = begin + count;
    foreach (int64 i = begin ... end)
        from[i] = i * 7;
    foreach (int64 i = begin ... end)
        to[i] = from[i] + from[max(i - 1, begin)] + from[min(i + 1, end - 1)];
    int sum = 0;
    foreach (int64 i = begin ... end)
        sum += (int)from[i] * (int)to[i];
    uniform int expected = 0;
    for (uniform int64 i = begin; i < end; ++i) {
        if (to[i] != (uniform uint8)(7 * (i + max(i - 1, begin) + min(i + 1, end - 1))))
            return false;
        expected += (uniform int)(uniform uint8)(i * 7) * (uniform int)to[i];
    }
    return reduce_add(sum) == expected;
}

static noinline uniform int64 iterations(uniform int64 begin, uniform uint64 end) {
    int64 count = 0;
    foreach (i = begin ... end)
        ++count;
    return reduce_add(count);
}

export uniform int check() {
    const uniform int64 one = opaque(1);
    const uniform int64 starts[] = {0, -7, (one << 31) - 20, (one << 32) - 20, -(one << 40), INT64_MIN, INT64_MAX - 67};
    for (uniform int start = 0; start < 7; ++start) {
        for (uniform int count = 1; count <= 67; count += 11)
            if (!visitsEach(starts[start], count))
                return 1;
        if (!visitsBox(starts[start], starts[6 - start], 9, 19) || !visitsBox(starts[start], 5, 1, 3) ||
            !visitsBox(INT64_MAX - 5, INT64_MAX - 17, 5, 17) || !visitsBox(starts[start], 0, 4, 0))
            return 2;
        if (start < 5 && !(filtersBytes(starts[start], 333) && filtersBytes(starts[start], 5)))
            return 3;
    }

    // The distance between these bounds does not fit in an int64.
    foreach (int64 i = INT64_MAX - one ... INT64_MIN + one)
        assert(false);
    // An unsigned 32-bit bound keeps its value.
    int64 last = 0;
    foreach (int64 i = 0xfffffff0u ... 0xffffffffu)
        last = i;
    if (reduce_max(last) != 0xfffffffe)
        return 4;

    // A plain index takes 64-bit bounds that fit when they are taken as signed.
    if (iterations(INT32_MAX - 9, INT32_MAX) != 9 || iterations(INT32_MIN, (uniform int64)INT32_MIN + 3) != 3 ||
        iterations(0, -one) != 0)
        return 5;
    return 0;
}
