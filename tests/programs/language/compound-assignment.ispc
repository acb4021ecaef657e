// A compound assignment works in its target's type unless that ruins a factor or a divisor. It evaluates its target once.
#include "Inputs/expect.isph"

export uniform int check() {
    const uniform int one = opaque(1);
    int scaled = 10 * one;
    scaled *= 0.5;
    EXPECT(scaled == 5);
    scaled -= 1.25 * one;
    EXPECT(scaled == 4);

    int beyondFloat = 16777217 * one;
    beyondFloat += floor(2.5 * one);
    beyondFloat *= 3.0;
    EXPECT(beyondFloat == 50331657);
    uint lowered = 10;
    lowered += -3.0 * one;
    EXPECT(lowered == 7);

    int16 negative = -100 * one;
    negative /= (uint)(3 * one);
    int remainder = -100 * one;
    remainder %= (uint64)(7 * one);
    EXPECT(negative == -33 && remainder == -2);

    int64 wide = 3 * one;
    wide *= 1.5;
    EXPECT(wide == 4);
    float real = 0.5;
    real *= wide + 1;
    EXPECT(real == 2.5);

    uint8 small = 200 * one;
    small /= 300;
    EXPECT(small == 0);
    small = 200;
    small /= 300.0;
    small -= 1;
    small >>= 4;
    EXPECT(small == 15);

    bool seen = false;
    seen |= 2 * one;
    seen &= 4 * one;
    seen &= &small;
    EXPECT(seen);
    seen &= one ? NULL : &small;
    EXPECT(!seen);

    uniform int cells[3] = {1, 2, 3}, at = 0;
    cells[at++] += 10;
    uniform int *uniform cursor = cells;
    *++cursor *= 7;
    cursor += one;
    EXPECT(at == 1 && cells[0] == 11 && cells[1] == 14 && (*cursor)-- == 3 && cells[2] == 2);
    return 0;
}
