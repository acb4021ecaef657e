// new, delete and alloca.
#include "Inputs/expect.isph"

struct Point { float x, y; };

export uniform int check() {
    int count = programIndex + opaque(1);
    int *own = new int[count];
    for (int i = 0; i < count; ++i)
        own[i] = i * count;
    EXPECT(own[count - 1] == (count - 1) * count);
    delete[] own;

    Point *point = new Point(count, 2);
    varying Point *uniform shared = uniform new varying Point(3, count);
    EXPECT(point->x == shared->y && point->y == 2 && shared->x == 3);
    delete point;
    delete shared;

    uniform int *uniform scratch = (uniform int *uniform)alloca(opaque(programCount) * sizeof(uniform int));
    scratch[programIndex] = count;
    EXPECT(scratch[programCount - 1] == programCount);
    return 0;
}
