// An integer far below zero is an ordinary term of an index, also in a file whose conversions may have stored such ones.
extern "C" uniform int opaque(uniform int value);

export void convert(uniform int out[], const uniform float x[]) { out[programIndex] = (int)x[programIndex]; }

static noinline uniform int look(const uniform int table[], const uniform int far[], uniform int back,
                                 uniform int count) {
    int wrong = 0;
    foreach (i = 0 ... count) {
        const int k = far[i];
        wrong |= table[k + back] != i ? 1 : 0;
        wrong |= table[(uint8)min(k, 7)] != i ? 2 : 0;
        wrong |= table[(int64)k + back + 3] != i + 3 ? 4 : 0;
        wrong |= table[abs(k) - (back - 40)] != 40 - i ? 8 : 0;
        wrong |= table[k - far[0] + 1] != i + 1 || table[k ^ -back] != i ? 16 : 0;
    }
    return reduce_max(wrong);
}

export uniform int check() {
    uniform int table[256], far[37];
    const uniform int back = opaque(0x70000000);
    for (uniform int i = 0; i < 256; ++i)
        table[i] = opaque(i);
    for (uniform int i = 0; i < 37; ++i)
        far[i] = i - back;
    return look(table, far, back, opaque(37));
}
