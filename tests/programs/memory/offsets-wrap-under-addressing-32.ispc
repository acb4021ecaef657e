// As in ISPC, a byte offset wraps at 32 bits, so the index that NaN or infinity converts to is element 0.
// flags: --addressing=32
extern "C" uniform int8 *uniform guarded_start(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

struct Point {
    int x, y, z;
};

export uniform int check() {
    uniform int *uniform numbers = (uniform int *uniform)guarded_start(4096);
    for (uniform int i = 0; i < 1024; ++i)
        numbers[i] = 100 + i;
    const uniform Point *uniform points = (uniform Point *uniform)numbers;
    const uniform int16 *uniform halves = (uniform int16 *uniform)numbers;

    const bool isOdd = (programIndex & opaque(1)) != 0;
    const int index = (int)(isOdd ? floatbits(opaque(0x7fc00000)) : programIndex);
    const int meant = isOdd ? 0 : programIndex;
    if (any(numbers[index] != 100 + meant))
        return 1;
    if (any(points[index].y != 101 + 3 * meant || points[index].z != 102 + 3 * meant))
        return 2;
    if (any(halves[index] != 100 + meant / 2))
        return 3;
    return 0;
}
