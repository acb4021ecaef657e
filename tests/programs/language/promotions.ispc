// Mixed operands take the more general type, with no promotion of small integers.
#include "Inputs/expect.isph"

static uniform int kind(int8 x) { return 1; }
static uniform int kind(uint16 x) { return 2; }
static uniform int kind(int x) { return 3; }
static uniform int kind(uint x) { return 4; }
static uniform int kind(float x) { return 5; }
static uniform int kind(int64 x) { return 6; }
static uniform int kind(double x) { return 7; }
static uniform int kind(float16 x) { return 9; }

enum Flag { First = 1, Second = 2 };
static uniform int kind(Flag x) { return 8; }

export uniform int check() {
    const uniform int one = opaque(1);
    int8 tiny = one;
    uint16 small = one;
    int whole = one;
    uint natural = one;
    float real = one;
    int64 wide = one;
    double precise = one;
    Flag flag = First;

    EXPECT(kind(tiny + tiny) == 1 && kind(tiny * small) == 2 && kind(tiny + 1) == 3 && kind(whole - natural) == 4);
    EXPECT(kind(natural * real) == 5 && kind(real * wide) == 6 && kind(wide / precise) == 7);
    EXPECT(kind(tiny << wide) == 1 && kind(one > 0 ? tiny : real) == 5 && kind(-tiny) == 1);
    EXPECT(kind(flag | Second) == 8 && kind(flag + 1) == 3 && kind(flag * real) == 5);
    EXPECT(kind(3 * (float16)0.5) == 9 && natural * 0.5f16 == 0.5);
    EXPECT(++flag == Second);

    uint8 high = 200 * one;
    EXPECT((int)(high + high) == 144 && high + 200 == 400);
    EXPECT(-whole < 0 && !(-whole < natural));
    return 0;
}
