// Switches on one uniform value that follow each other are joined, and each way keeps its own results.
// flags: --wno-perf
extern "C" uniform int opaque(uniform int value);

template <typename T> inline T wrap(T at, T size, uniform int mode) {
    switch (mode) {
    case 0:
        return at % size;
    case 3:
        return at / size + 1;
    default:
        return min(at, size);
    }
}

template <typename T> inline T shifted(T at, T size, uniform int mode) {
    switch (mode) {
    case 1:
        return at % size;
    case 3:
        return at / size;
    default:
        return size;
    }
}

template <typename T> inline T corners(T at, T size, uniform int mode) {
    const T first = wrap(at, size, mode), between = first * 3 + at;
    const T second = wrap(between, size, mode);
    return first + 5 * second + 7 * between + wrap(second - at, size, mode) + shifted(between, size, mode);
}

static noinline int by_gang(int at, int size, uniform int mode) { return corners(at, size, mode); }
static noinline uniform int alone(uniform int at, uniform int size, uniform int mode) { return corners(at, size, mode); }

export uniform int check() {
    const int at = opaque(37) * programIndex - 100, size = opaque(5) + programIndex % 3;
    for (uniform int mode = 0; mode < 5; ++mode) {
        const int results = by_gang(at, size, opaque(mode));
        for (uniform int lane = 0; lane < programCount; ++lane)
            if (extract(results, lane) != alone(extract(at, lane), extract(size, lane), mode))
                return mode + 1;
    }
    return 0;
}
