// llvm/llvm-project#178888. The last gang of a foreach loads a few values, and shuffles them under the same mask.
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline int firstOfEachGang(uniform int values[], int lane, uniform int count) {
    int found = -1;
    foreach (i = 0 ... count)
        found = shuffle(values[i], lane);
    return found;
}

export uniform int check() {
    for (uniform int count = 1; count < programCount; ++count) {
        uniform int *uniform values = (uniform int *uniform)guarded_end(4 * count);
        for (uniform int i = 0; i < count; ++i)
            values[i] = 10 + i;
        if (any(firstOfEachGang(values, programIndex * opaque(0), count) != (programIndex < count ? 10 : -1)))
            return count;
    }
    return 0;
}
