// llvm/llvm-project#196804. A byte that is -1 or -2 is inverted, and the result chooses between two values.
extern "C" uniform int opaque(uniform int value);

static noinline uniform int choose(uniform int8 flags, uniform int value, uniform int8 saved[]) {
    const uniform int8 filled = flags | (uniform int8)-2;
    const uniform int8 inverted = ~filled;
    saved[0] = filled;
    saved[2] = inverted;
    return inverted != 0 ? value : 0;
}

export uniform int check() {
    uniform int8 saved[3];
    for (uniform int flags = 0; flags < opaque(4); ++flags)
        if (choose(flags, opaque(7), saved) != (flags % 2 == 0 ? 7 : 0) || saved[0] != ~saved[2])
            return 1 + flags;
    return 0;
}
