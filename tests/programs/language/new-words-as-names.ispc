// flags: --std=ispc-1.31
// The words that weft adds are still names, wherever ISPC takes them as names.
#include "Inputs/expect.isph"

struct Members { int auto, constexpr, union, static_assert, alignas, alignof; };
static uniform int alignas(uniform int auto) { return auto * 2; }
static struct Members static_assert(int x) {
    Members members = {x, x, x, x, x, x};
    return members;
}
static uniform int *uniform alignof(uniform int *uniform constexpr) { return constexpr; }

static int typedefs(int x) {
    typedef int auto, constexpr;
    auto a = 0.5;
    constexpr b = x;
    auto *p = NULL;
    return a + b;
}

static int variables(int x) {
    int auto = 2, constexpr = 3;
    const union = 4;
    auto * x;
    auto & x;
    if (constexpr)
        x += auto * constexpr + union;
    return x;
}

static int others() {
    enum { auto = 1, constexpr };
    int total = 0;
    goto union;
union:
    foreach (alignas = 0 ... 1)
        total = auto + constexpr;
    foreach_unique (static_assert in total)
        total += 0 * static_assert;
    return total;
}

struct union { int value; };

export uniform int check() {
    union u = {3};
    uniform int cell = 1;
    static_assert(1);
    EXPECT(static_assert(2).union + u.value == 5 && alignas(4) == 8 && *alignof(&cell) == 1);
    EXPECT(typedefs(7) == 7 && variables(1) == 11 && extract(others(), 0) == 3);
    return 0;
}
