// A negative int that becomes a uint64 is near 2^64, also where two such conversions are side by side.
extern "C" uniform int opaque(uniform int value);

noinline unmasked void convert(uniform float out[], const uniform float from[], uniform int count) {
    for (uniform int turn = 0; turn < count; ++turn)
        foreach (i = 0 ... 2)
            out[i] = (float)(uint64)(int)clamp(from[i], -1e9f, 1e9f);
}

export uniform int check() {
    uniform float from[2] = {opaque(-3), opaque(5)}, out[2];
    convert(out, from, opaque(9));
    return out[0] != 0x1p64f || out[1] != 5;
}
