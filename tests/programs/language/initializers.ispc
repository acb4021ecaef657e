// Initializers in braces, and those of globals, which may use addresses and other constants.
#include "Inputs/expect.isph"

struct Colour { float red, green, blue; };
struct Entry { int key; Colour colours[2]; const int *next; };

static uniform int twice(uniform int x) { return 2 * x; }

static const uniform int kKeys[] = {7, 8, 9};
static const uniform Colour kGrey = {0.5, 0.5, 0.5};
static uniform Entry entries[2] = {{kKeys[1], {kGrey, {1}}, &kKeys[2]}, {2, {{0}}, kKeys + 1}};
static Colour spread = kGrey;
static const uniform float<3> kAxis = {1, 2, 3};
static uniform float<3> flipped = -kAxis.zyx * 2;
static uniform int (*uniform operation)(uniform int) = twice;
static uniform int shape[][] = {{1, 2, 3}, {4, 5, 6}};

static uniform int next() {
    static uniform int count = 10;
    return ++count;
}

export uniform int check() {
    EXPECT(entries[0].key == 8 && entries[0].colours[0].blue == 0.5 && entries[0].colours[1].green == 0);
    EXPECT(*entries[0].next == 9 && *entries[1].next == 8 && spread.green == 0.5);
    EXPECT(flipped.x == -6 && flipped.z == -2 && operation(4) == 8);
    EXPECT(sizeof(shape) == 24 && sizeof(shape[0]) == 12 && shape[1][opaque(2)] == 6);
    EXPECT(next() == 11 && next() == 12);

    Entry partial = {programIndex, {{opaque(3)}}};
    EXPECT(partial.key == programIndex && partial.colours[0].red == 3 && partial.colours[1].red == 0 && !partial.next);
    int same = {opaque(5)};
    EXPECT(same == 5);

#define FOUR(n) n, n + 10, n + 20, n + 30
#if TARGET_WIDTH == 4
    int lanes = {FOUR(opaque(0))};
#elif TARGET_WIDTH == 8
    int lanes = {FOUR(opaque(0)), FOUR(40)};
#elif TARGET_WIDTH == 16
    int lanes = {FOUR(opaque(0)), FOUR(40), FOUR(80), FOUR(120)};
#else
    int lanes = 10 * programIndex;
#endif
    EXPECT(lanes == 10 * programIndex);
    return 0;
}
