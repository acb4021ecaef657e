// A pointer to varying data may be cast from any element of an array, so it promises only that element's alignment.
extern "C" uniform int opaque(uniform int value);

struct Pair { float x, y; };
uniform int8 before;
uniform float table[4];

static noinline float sumAt(uniform float values[]) {
    Pair pair;
    pair = *(varying Pair *uniform)values;
    return pair.x + pair.y;
}

export uniform int check() {
    uniform float values[3 * programCount];
    foreach (i = 0 ... 3 * programCount)
        values[i] = i;
    for (uniform int start = opaque(0); start < 4; ++start)
        if (any(sumAt(values + start) != 2 * (start + programIndex) + programCount))
            return 1;

    varying double *uniform wide = (varying double *uniform)alloca(opaque(8) * programCount);
    *wide = programIndex;
    if (reduce_max(*wide) != programCount - 1)
        return 2;
    // C compilers count on this for a global array of 16 bytes or more.
    return opaque((uniform int64)table % 16) == 0 ? 0 : 3;
}
