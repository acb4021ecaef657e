// A function needs its large frame only after a test, across which all the scratch registers hold values.
extern "C" uniform int opaque(uniform int value);

#define LENGTH 20000

static noinline void weigh(uniform int v[], uniform int64 spare) {
    const uniform int a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6];
    v[spare] = 0; // The loads cannot move past this.
    if (a == b)
        return;
    uniform int large[LENGTH];
    large[a] = 1;
    large[b] = 2;
    large[c] = 3;
    large[d] = 4;
    large[e] = 5;
    large[f] = 6;
    large[g] = 7;
    uniform int sum = 0;
    for (uniform int i = 0; i < spare; ++i)
        sum = 10 * sum + large[i];
    v[spare] = sum;
}

export uniform int check() {
    uniform int v[8];
    for (uniform int i = 0; i < opaque(7); ++i)
        v[i] = 6 - i;
    weigh(v, opaque(7));
    return v[7] != 7654321;
}
