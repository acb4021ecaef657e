// Addresses whose shape comes through a tile, a loop's own counter or pointer, or an array of varying values.
// flags: --wno-perf
#include "Inputs/buffers.isph"

static noinline unmasked void copy_tiles(uniform int out[], const uniform int src[], uniform int rows, uniform int columns) {
    foreach_tiled (y = 0 ... rows, x = 0 ... columns)
        out[y * columns + x] = src[y * columns + x] ^ src[max(y - 1, 0) * columns + min(x + 1, columns - 1)];
}

static noinline unmasked int walk(const uniform int src[], uniform int n) {
    int sum = 0;
    for (int i = programIndex; i < n; i += programCount)
        sum ^= src[i];
    for (unsigned int i = programIndex; i < n; i += programCount)
        sum ^= src[i] >> 1;
    const uniform int *varying at = src + programIndex;
    for (uniform int left = n; left >= programCount; left -= programCount, at += programCount)
        sum ^= *at >> 2;
    return sum;
}

static noinline int rotate_rows(int row, int value) {
    int rows[3] = {value, value + 100, value + 200};
    if (value % 2 == 0)
        rows[(row + 1) % 3] = -value;
    return rows[row] + 1000 * rows[1];
}

static noinline uniform int *follow(uniform int *uniform targets[], int index) { return targets[index]; }

static noinline unmasked int rows_by_bool(bool isSecond, uniform int step) {
    int rows[4] = {programIndex, programIndex + step, 2 * step, 3 * step};
    rows[isSecond] += 7;
    return rows[isSecond] + rows[(int)isSecond + 1] + rows[3];
}

export uniform int check() {
    for (uniform int size = 0; size < 2 * 13 * 21; ++size) {
        uniform int rows = size / 2 % 13 + 1, columns = size / 26 + 1;
        uniform int *uniform src = (uniform int *uniform)buffer(0, 4 * rows * columns, size % 2 == 0, size);
        uniform int *uniform out = (uniform int *uniform)buffer(1, 4 * rows * columns, size % 2 == 0, 0);
        copy_tiles(out, src, rows, columns);
        for (uniform int y = 0; y < rows; ++y)
            for (uniform int x = 0; x < columns; ++x)
                if (out[y * columns + x] != (src[y * columns + x] ^ src[max(y - 1, 0) * columns + min(x + 1, columns - 1)]))
                    return 1;
    }

    for (uniform int n = 1; n < 3 * programCount + 2; ++n) {
        uniform int *uniform src = (uniform int *uniform)buffer(0, 4 * n, true, n);
        int got = walk(src, n);
        for (uniform int lane = 0; lane < programCount; ++lane) {
            uniform int want = 0;
            for (uniform int i = lane; i < n; i += programCount)
                want ^= src[i] ^ (src[i] >> 1) ^ (i < n - n % programCount ? src[i] >> 2 : 0);
            if (extract(got, lane) != want)
                return 2;
        }
    }

    int row = programIndex % opaque(3);
    int second = programIndex % 2 == 0 && row == 0 ? -programIndex : programIndex + 100;
    if (any(rotate_rows(row, programIndex) != programIndex + 100 * row + 1000 * second))
        return 3;

    uniform int cells[7];
    uniform int *uniform targets[7];
    for (uniform int i = 0; i < 7; ++i)
        targets[i] = &cells[6 - i];
    if (programIndex % 2 == 1)
        if (follow(targets, programIndex % 7) != &cells[6 - programIndex % 7])
            return 4;

    bool isSecond = row == 1;
    if (any(rows_by_bool(isSecond, opaque(100)) != (isSecond ? programIndex + 607 : 2 * programIndex + 407)))
        return 5;
    return 0;
}
