// Loops in which each lane has a strip of one length, with all lanes on and with some off.
extern "C" uniform int opaque(uniform int value);

static noinline int sumOfStrip(uniform int start, uniform int length) {
    int sum = 0;
    for (int k = start + programIndex * length; k < start + (programIndex + 1) * length; ++k)
        sum += k;
    return sum;
}

static noinline int endOfCount(int from, uniform int length) {
    int k = from;
    while (k != from + length)
        ++k;
    return k;
}

export uniform int check() {
    for (uniform int length = opaque(-1); length < 4; ++length) {
        int first = -7 + programIndex * length;
        int expected = length < 0 ? 0 : length * first + length * (length - 1) / 2;
        if (any(sumOfStrip(opaque(-7), length) != expected))
            return 1;
        int odd = -1;
        if (programIndex % 2 == opaque(1))
            odd = sumOfStrip(opaque(-7), length);
        if (any(odd != (programIndex % 2 == 1 ? expected : -1)))
            return 2;
    }

    // Only the lanes that are off would overflow.
    int from = programIndex % 2 == opaque(1) ? programIndex : 0x7fffffff;
    int end = -1;
    if (from < 100)
        end = endOfCount(from, opaque(3));
    return all(end == (programIndex % 2 == 1 ? programIndex + 3 : -1)) ? 0 : 3;
}
