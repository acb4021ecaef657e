// Loops on programIndex run each element once: upwards, downwards, unsigned, with a break, and under a mask.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

static noinline int visit(uniform int counts[], uniform int n, uniform int stop) {
    int last;
    for (last = programIndex; last < n; last += programCount)
        counts[last] += 1;
    for (int j = n - 1 - programIndex; j >= 0; j -= programCount)
        counts[j] += 10;
    for (uint j = programIndex; j < (uniform uint)n; j += programCount)
        counts[j] += 100;
    for (int j = programIndex; j <= n - 1; j += programCount) {
        if (j == stop)
            break;
        counts[j] += 1000;
    }
    return last;
}

export uniform int check() {
    for (uniform int n = 0; n < 70; ++n) {
        uniform int *uniform counts = (uniform int *uniform)guarded_end(4 * n);
        for (uniform int j = 0; j < n; ++j)
            counts[j] = 0;
        const uniform int stop = opaque(n / 2);
        const int last = visit(counts, opaque(n), stop);
        if (any(last < n || last >= n + programCount || last % programCount != programIndex))
            return 1;
        if (programIndex == 1)
            visit(counts, opaque(n), -1);
        for (uniform int j = 0; j < n; ++j) {
            const uniform bool isCut = j >= stop && (j - stop) % programCount == 0;
            const uniform int again = (j % programCount == 1 ? 1101 : 0) + ((n - 1 - j) % programCount == 1 ? 10 : 0);
            if (counts[j] != (isCut ? 111 : 1111) + again)
                return 2;
        }
    }
    return 0;
}
