// In an array of 4 GiB an unsigned index may wrap within a gang, in a loop or outside one, and may have its top bit set.
// flags: --wno-perf
extern "C" uniform int opaque(uniform int value);

static noinline unmasked int total(const uniform uint8 bytes[], uniform uint32 start, uniform int gangs) {
    int sum = 0;
    for (uniform int gang = 0; gang < gangs; ++gang)
        sum += bytes[start + (uniform uint32)(gang * programCount) + (uint32)programIndex];
    return sum;
}

static noinline unmasked void fill(uniform uint8 bytes[], uniform uint32 start) {
    bytes[start + (uint32)programIndex] = (start + programIndex) % 251;
}

static noinline unmasked int pick(const uniform int words[], uint32 index) { return words[index]; }

export uniform int check() {
    // Only a few pages are touched.
    uniform uint8 *uniform bytes = uniform new uniform uint8[(uniform int64)1 << 32];
    for (uniform int back = 0; back <= 3 * programCount; ++back) {
        const uniform uint32 start = opaque(-back);
        for (uniform int gang = 0; gang < 2; ++gang)
            fill(bytes, start + gang * programCount);
        const uint32 index = start + programIndex;
        if (any(total(bytes, start, opaque(2)) != index % 251 + (index + programCount) % 251))
            return 1;
        if (bytes[start] != start % 251 || bytes[start + programCount] != (start + programCount) % 251)
            return 2;
    }

    uniform int *uniform words = (uniform int *uniform)bytes;
    words[programIndex] = 3 * programIndex;
    const uint32 high = 0x80000000u + (programIndex ^ opaque(1));
    if (any(pick(words - ((uniform int64)1 << 31), high) != 3 * (programIndex ^ 1)))
        return 3;
    delete[] bytes;
    return 0;
}
