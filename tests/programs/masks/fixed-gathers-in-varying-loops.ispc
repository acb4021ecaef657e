// A gather that a varying loop does not change is made only for the lanes that enter, and again if the loop writes there.
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline int repeated(const uniform int table[], int place, int times) {
    int sum = 0;
    for (int k = 0; k < times; ++k)
        sum += table[place] + k;
    return sum;
}

static noinline int rewritten(uniform int table[], uniform int same[], int place, int times) {
    int sum = 0;
    for (int k = 0; k < times; ++k) {
        sum += table[place];
        same[place] += 1;
    }
    return sum;
}

// The counter is stepped after the `break`, and read after the loop.
static noinline int position(const uniform int table[], int wanted) {
    int k = 0;
    while (true) {
        if (table[k] >= wanted)
            break;
        ++k;
    }
    return k;
}

export uniform int check() {
    uniform int *uniform table = (uniform int *uniform)guarded_end(4 * programCount);
    table[programIndex] = 10 * programIndex;
    const int times = programIndex % opaque(3), mirrored = programCount - 1 - programIndex;
    if (any(repeated(table, times == 0 ? 100000 : mirrored, times) != 10 * mirrored * times + times / 2))
        return 1;
    if (any(position(table, 10 * mirrored - 3) != mirrored))
        return 2;
    return any(rewritten(table, table, mirrored, times) != 10 * mirrored * times + times / 2) ? 3 : 0;
}
