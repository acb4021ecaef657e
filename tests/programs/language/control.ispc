// goto, the coherent statements, scopes, and the execution mask as a value.
#include "Inputs/expect.isph"

static int firstMultiple(int of, uniform int above) {
    uniform int candidate = above;
next:
    ++candidate;
    if (candidate % of == 0)
        return candidate;
    goto next;
}

export uniform int check() {
    uniform int found = -1;
    for (uniform int row = 0; row < 5; ++row)
        for (uniform int column = 0; column < 5; ++column)
            if (row * column == opaque(6)) {
                found = 10 * row + column;
                goto done;
            }
done:
    EXPECT(found == 23);
    int step = programIndex % 3 + 2;
    EXPECT(firstMultiple(step, 12) == 12 + step);

    int count = 0;
    cfor (int i = 0; i < programIndex; ++i)
        cif (i & 1) ++count;
    cwhile (count > 2) count -= 2;
    cdo ++count; while (false);
    EXPECT(count == (programIndex < 2 ? 1 : 3 - (programIndex / 2) % 2));

    int8 small = -1;
    switch (small) {
    case 255:
        count = -1;
    }
    EXPECT(count > 0);

    typedef float Local;
    {
        typedef int Local;
        struct Inner { Local value; } inner = {2.5};
        EXPECT(inner.value == 2);
    }
    EXPECT((Local)2.5 == 2.5);

    bool wasActive = false;
    if (programIndex & 1) {
        bool active = __mask;
        unmasked { wasActive = active; }
    }
    EXPECT(wasActive == (bool)(programIndex & 1));

    // A variable of an unmasked block outlives it, unless that would hide another.
    if (programIndex & 1) {
        bool active = __mask;
        unmasked { int valid = active ? -1 : 0, count = 0; }
        uniform int *uniform flags = (uniform int *uniform)&valid;
        EXPECT(flags[0] == 0 && flags[1] == -1 && count > 0);
    }
    return 0;
}
