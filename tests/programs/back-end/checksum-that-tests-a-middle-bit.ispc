// LLVM's loop idioms take this for a CRC, which would test the top bit, and replace it with a table.
extern "C" uniform int opaque(uniform int value);

static inline uniform uint32 step(uniform uint32 sum, uniform uint8 data) {
    return (uniform int8)(sum ^ data) < 0 ? (sum << 1) ^ 0x1d : sum << 1;
}

static noinline unmasked uniform uint32 mix(uniform uint32 sum, uniform uint8 data) {
#pragma nounroll
    for (uniform int i = 0; i < 8; ++i) {
        sum = step(sum, data);
        data <<= 1;
    }
    return sum;
}

export uniform int check() {
    for (uniform int data = 0; data < opaque(256); ++data) {
        uniform uint32 expected = data * 0x01234567u;
        for (uniform int i = 0; i < opaque(8); ++i)
            expected = step(expected, data << i);
        if (mix(data * 0x01234567u, data) != expected)
            return 1;
    }
    return 0;
}
