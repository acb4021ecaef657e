// Memory from `alloca` is not freed with that of an inlined function, even if that is the first to use it.
extern "C" uniform int opaque(uniform int value);

static noinline void paint(uniform int to[], uniform int count, uniform int value) {
    for (uniform int i = 0; i < count; ++i)
        to[i] = value;
}

static noinline uniform int overwriteStack() {
    uniform int large[256];
    paint(large, opaque(256), -1);
    return large[opaque(9)];
}

static inline void fill(uniform int to[], uniform int count) {
    uniform int *uniform own = (uniform int *uniform)alloca(4 * count);
    paint(own, count, 7);
    if (opaque(1) != 0)
        opaque(0);
    paint(to, count, own[1]);
}

export uniform int check() {
    const uniform int count = opaque(16);
    uniform int *uniform kept = (uniform int *uniform)alloca(4 * count);
    fill(kept, count);
    return overwriteStack() == -1 && kept[0] == 7 && kept[5] == 7 ? 0 : 1;
}
