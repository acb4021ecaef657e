// `fmod` is exact whatever the quotient, in a gang whose lanes need one step, doubles, or long division.
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    for (uniform int shift = 0; shift < 62; shift += 3) {
        const int64 whole = (int64)(programIndex % 3 == 0 ? 11 : 13) << (programIndex % 2 == 0 ? opaque(shift) % 60 : 5);
        if (any(fmod((float)whole, 7.0f) != whole % 7 || fmod((double)-whole, 7.0d) != -(whole % 7)))
            return 1;
        const uniform int64 single = 11ll << opaque(shift) % 60;
        if (fmod((uniform float)single, 7.0f) != single % 7 || fmod((uniform double)single, 7.0d) != single % 7)
            return 2;
    }
    return 0;
}
