// Two parameters that use different elements of one local array do not write back each other's old values.
extern "C" uniform int opaque(uniform int value);

static noinline void update(varying int *uniform low, varying int *uniform high, uniform int count) {
    if (programIndex < count) {
        *low += 1;
        *high += 100;
        *low *= 2;
    }
}

export uniform int check() {
    uniform int values[2 * programCount];
    for (uniform int i = 0; i < 2 * programCount; ++i)
        values[i] = i;
    update((varying int *uniform)values, (varying int *uniform)(values + 2), opaque(2));
    return values[0] != 2 || values[1] != 4 || values[2] != 102 || values[3] != 103 || values[4] != 4;
}
