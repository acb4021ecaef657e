// A program's names come before the library's, and the library is not disturbed by them.
#include "Inputs/expect.isph"

static inline float min(float a, float b) { return 100; }
static inline float floor(const float x) { return -1; }
struct RNGState { int own; };
static uniform int rotate = 3;
static float lerp(float t, float a, float b) { return t; }
float sqrt(float x);

static float length(float x) { return 2 * x; }

export uniform int check() {
    float x = programIndex + opaque(4);
    EXPECT(min(x, x) == 100 && floor(x) == -1);
    EXPECT(min(programIndex, 0) == 0 && clamp(x, 0.0, 2.0) == 2);
    EXPECT(lerp(1, 5, 9) == 1 && rotate == 3 && sqrt(x * x) == x);
    RNGState state = {7};
    EXPECT(state.own == 7);

    // A variable hides neither a function in a call nor an outer variable in its own initializer.
    float length = length(x);
    {
        float x = x + 1;
        EXPECT(length == 2 * (x - 1));
    }
    return 0;
}
