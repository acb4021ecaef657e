// Lanes that are off compute on zeros, not on what the stack held: here denormals, whose products would underflow.
// targets: sse2-i32x4 sse4-i32x4 avx2-i32x8 avx512skx-x16
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int feclearexcept(uniform int which);
extern "C" uniform int fetestexcept(uniform int which);

struct Point {
    float x, y, z, w;
};

static noinline uniform int soilStack() {
    uniform int words[2048];
    for (uniform int i = 0; i < 2048; ++i)
        words[opaque(i)] = 3;
    return words[opaque(0)];
}

static noinline void measure(uniform float out[], const uniform Point points[], const uniform int which[],
                             const uniform float scales[], uniform int count) {
    foreach (i = 0 ... count) {
        const int k = which[i];
        if (k >= 0)
            out[i] = (points[k].x * 0.3f + points[k].y * 0.3f + points[k].z * 0.3f) * (scales[i] * 0.3f);
    }
}

export uniform int check() {
    const uniform int UNDERFLOW = 0x10;
    uniform Point points[64];
    uniform int which[64];
    uniform float out[64], scales[64];
    for (uniform int i = 0; i < 64; ++i) {
        points[i].x = points[i].y = points[i].z = opaque(10);
        which[i] = opaque(i % 3 == 0 ? -1 : i * 7 % 64);
        scales[i] = floatbits(opaque(i < 61 ? 0x3f800000 : 3));
    }
    soilStack();
    feclearexcept(UNDERFLOW);
    measure(out, points, which, scales, opaque(61));
    return fetestexcept(UNDERFLOW) == 0 && abs(out[59] - 2.7f) < 1e-5f ? 0 : 1;
}
