// A branch that a loop does not change gives the same values before the loop, and does nothing if the loop never gets to it.
extern "C" uniform int opaque(uniform int value);

static noinline uniform int scaled(uniform int count, uniform int top, uniform int divisor, uniform int first) {
    uniform int sum = 0;
    for (uniform int k = 0; k < count; ++k) {
        if (k >= first) {
            uniform int factor = 1;
            if (top > 3)
                factor = top / divisor;
            sum += factor * k;
        }
    }
    return sum;
}

static noinline float waves(uniform int count, float angle, uniform float huge) {
    float sum = 0;
    for (uniform int k = 0; k < count; ++k)
        sum += k * (sin(angle) + cos(huge) + fmod(huge, 7.0f));
    return sum;
}

static noinline float once(float angle, uniform float huge) { return sin(angle) + cos(huge) + fmod(huge, 7.0f); }

export uniform int check() {
    if (scaled(opaque(5), opaque(9), opaque(0), opaque(5)) != 0 || scaled(opaque(5), opaque(9), opaque(4), opaque(3)) != 14)
        return 1;
    const float angle = programIndex == 1 ? 1e20f : programIndex * opaque(100000);
    const uniform float huge = 3e15f * opaque(1);
    return any(waves(opaque(2), angle, huge) != once(angle, huge)) ? 2 : 0;
}
