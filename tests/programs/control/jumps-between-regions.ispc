// Lanes that jump stay off for exactly as long as they should, whatever lies between the jump and its target.
extern "C" uniform int opaque(uniform int value);

#define FUNCTIONS(KIND)                                                                                                \
    /* A return under a varying condition, from a uniform loop that also has uniform jumps. */                         \
    static KIND int search(KIND int wanted, uniform int limit) {                                                       \
        KIND int visited = 0;                                                                                          \
        for (uniform int i = 0;; ++i) {                                                                                \
            if (i == limit)                                                                                            \
                break;                                                                                                 \
            if (i % 3 == 2)                                                                                            \
                continue;                                                                                              \
            if (i * i >= wanted)                                                                                       \
                return 100 * i + visited;                                                                              \
            ++visited;                                                                                                 \
        }                                                                                                              \
        return -visited;                                                                                               \
    }                                                                                                                  \
    /* A goto after some lanes have returned. */                                                                       \
    static KIND int countdown(KIND int x, uniform int iterations) {                                                    \
        if (x % 5 == 0)                                                                                                \
            return 7;                                                                                                  \
        if (iterations > 2)                                                                                            \
            goto middle;                                                                                               \
    top:                                                                                                               \
        x += 3;                                                                                                        \
        if (x % 7 == 0)                                                                                                \
            return x;                                                                                                  \
        if (iterations >= 0) {                                                                                         \
        middle:                                                                                                        \
            x *= 2;                                                                                                    \
        }                                                                                                              \
        if (--iterations > 0)                                                                                          \
            goto top;                                                                                                  \
        return -x;                                                                                                     \
    }                                                                                                                  \
    /* A uniform selector, with breaks that only some lanes take. */                                                   \
    static KIND int select3(KIND int x, uniform int selector) {                                                        \
        switch (selector) {                                                                                            \
        case 0: {                                                                                                      \
            if (x % 2 == 0)                                                                                            \
                break;                                                                                                 \
            x += 10;                                                                                                   \
        case 1:                                                                                                        \
            if (x % 3 == 0)                                                                                            \
                return 0;                                                                                              \
        }                                                                                                              \
        default:                                                                                                       \
            x += 100;                                                                                                  \
        }                                                                                                              \
        return x;                                                                                                      \
    }                                                                                                                  \
    /* A continue in a do loop goes to its test. */                                                                    \
    static KIND int digits(KIND int x) {                                                                               \
        KIND int sum = 0;                                                                                              \
        do {                                                                                                           \
            if (x % 3 == 1)                                                                                            \
                continue;                                                                                              \
            else if (x == 8)                                                                                           \
                break;                                                                                                 \
            sum += x;                                                                                                  \
        } while ((x /= 2) > 0);                                                                                        \
        return sum;                                                                                                    \
    }

FUNCTIONS(uniform)
FUNCTIONS(varying)

// Labels inside a loop of a uniform switch.
static int unrolled(int x, uniform int count) {
    uniform int iterations = (count + 1) / 2;
    switch (count % 2) {
    case 0:
        do {
            x += programIndex;
        case 1:
            x += programIndex;
        } while (--iterations > 0);
    }
    return x;
}

export uniform int check() {
    for (uniform int base = 0; base < 70; base += programCount)
        for (uniform int n = opaque(0); n < 7; ++n) {
            const int x = base + programIndex;
            const int found = search(x, n), counted = countdown(x, n), chosen = select3(x, n), summed = digits(x);
            for (uniform int lane = 0; lane < programCount; ++lane) {
                if (extract(found, lane) != search(base + lane, n))
                    return 1;
                if (extract(counted, lane) != countdown(base + lane, n))
                    return 2;
                if (extract(chosen, lane) != select3(base + lane, n))
                    return 3;
                if (extract(summed, lane) != digits(base + lane))
                    return 4;
            }
            if (any(unrolled(x, n + 1) != x + (n + 1) * programIndex))
                return 5;
        }
    return 0;
}
