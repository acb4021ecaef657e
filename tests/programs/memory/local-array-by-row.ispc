// Rows that run side by side each read their own copy of a local array, at the row's number.
extern "C" uniform int opaque(uniform int value);

noinline unmasked void pick(uniform float out[], const uniform float from[]) {
    for (uniform int row = 0; row < 3; ++row)
        foreach (i = 0 ... 3) {
            float values[8] = {1, row, 1, 1, 1, i, i, from[0]};
            for (uniform int turn = 0; turn < 3; ++turn)
                values[(int)clamp(values[1], -1e9f, 1e9f)] = 1;
            out[3 * row + i] = values[row];
        }
}

export uniform int check() {
    uniform float from[1] = {opaque(7)}, out[9];
    pick(out, from);
    for (uniform int i = 0; i < 9; ++i)
        if (out[i] != 1)
            return i + 1;
    return 0;
}
