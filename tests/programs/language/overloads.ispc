// Each call goes to the overload whose conversions cost least.
#include "Inputs/expect.isph"

static uniform int kind(uniform int64 x) { return 1; }
static uniform int kind(varying int x) { return 2; }
static uniform int kind(uniform float x) { return 3; }

static uniform int pair(int a, int b) { return 1; }
static uniform int pair(float a, float b) { return 2; }

static uniform int triple(int a, int b, int c) { return 1; }
static uniform int triple(float a, float b, float c) { return 2; }

static uniform int access(int &x) { return 1; }
static uniform int access(const int &x) { return 2; }

static uniform int pointee(const uniform int *uniform p) { return 1; }
static uniform int pointee(void *uniform p) { return 2; }

static int offset(int x, int by = 10, uniform float *uniform scale = NULL) { return scale ? x * *scale : x + by; }
static float halve(const float &x) { return x / 2; }

export uniform int check() {
    uniform int whole = opaque(1);
    uniform double precise = whole;
    int each = programIndex;
    const int fixed = each;
    float real = each;

    // Widening beats a change of variability, which beats a conversion that can lose something.
    EXPECT(kind(whole) == 1 && kind(each) == 2  && kind(whole + 0.5) == 3 && kind(real) == 2);
    // A literal follows the other argument.
    EXPECT(pair(real, 1) == 2 && pair(0, real) == 2 && pair(each, 1) == 1);
    // So does any constant, rather than narrow that argument.
    EXPECT(pair(real, -1) == 2 && pair(programCount, real) == 2 && pair(each, -1.5) == 2);
    EXPECT(clamp(0.25d + each, -1, 1) == (each == 0 ? 0.25 : 1) && max((int64)each << 32, -1) == (int64)each << 32);
    // Converting a uniform value and spreading it costs more than converting two varying ones.
    uniform float level = whole;
    EXPECT(triple(real, real, whole) == 1 && triple(each, each, level) == 2 && clamp(each, each, level + 99) == each);
    // Of two that cost the same, the one that keeps the fraction wins.
    uniform uint count = whole;
    const float constant = real;
    EXPECT(pair(count, real) == 2 && pair(count, constant) == 1);
    EXPECT(access(each) == 1 && access(fixed) == 2);
    EXPECT(pointee(&whole) == 1 && pointee(&precise) == 2);

    uniform float scale = 3;
    EXPECT(offset(each) == each + 10 && offset(each, 1) == each + 1 && offset(each, 0, &scale) == 3 * each);

    // A const reference takes anything that converts.
    uniform float values[2] = {2, 4};
    EXPECT(halve(6) == 3 && halve(values[each & 1]) == 1 + (each & 1));
    return 0;
}
