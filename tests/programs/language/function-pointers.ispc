// Pointers to functions, to overloads and to instances of templates.
#include "Inputs/expect.isph"

typedef float (*Operation)(float);
typedef unmasked uniform int (*Source)();

static float twice(float x) { return 2 * x; }
static int twice(int x) { return -1; }
template <typename T> T square(T x) { return x * x; }
static unmasked uniform int seven() { return 7; }

static float apply(uniform Operation operation, float x) { return operation(x); }
static uniform Operation choose(uniform bool squares) {
    if (squares)
        return square<float>;
    return twice;
}

export uniform int check() {
    const float x = programIndex + opaque(3);
    EXPECT(apply(twice, x) == 2 * x && apply(&twice, x) == 2 * x && apply(square, x) == x * x);
    EXPECT(choose(true)(x) == x * x && (*choose(false))(x) == 2 * x && apply(abs, -x) == x);

    uniform Operation table[2] = {twice, square};
    EXPECT(table[programIndex & 1](x) == (programIndex & 1 ? x * x : 2 * x));
    EXPECT(table[0] != table[1] && table[0] == choose(false));

    void *uniform erased = seven;
    uniform int (*uniform fromC)(uniform int) = opaque;
    EXPECT(((uniform Source)erased)() == 7 && fromC(9) == 9);
    return 0;
}
