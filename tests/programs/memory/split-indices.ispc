// Indices that are split into bits, where the gang lies within one piece and where it does not; and indices as numbers.
// flags: --wno-perf
#include "Inputs/buffers.isph"

COMPARE(tiles, int32, 40 * (n / 32 + 1), n, out[i] = src[(i >> 5) * 40 + (i & 31)] + src[39])
COMPARE(divided, uint8, n + 128, n, out[i] = src[i / 64 * 64 + 63 - i % 64] + src[n + 127])
COMPARE(shifted, int16, n + 64, n, out[i] = src[(i + 16) & ~31] + src[(i + 8) & 63] + src[((i + 5) >> 4) + 1])
COMPARE(backwards, int32, 64, n, out[i] = src[(7 - i) & 63] + src[((-1 - i) >> 6) + 8])
COMPARE(counted, int32, 1, n, out[i] = (3 * i + n) ^ (i * i) ^ (src[0] - 5 * i) ^ ((i << 9) + 1))
COMPARE(by_constants, int64, n, n, out[i] = src[i] / 1000 + src[i] % -7 + ~src[i] / 3 + (uint64)src[i] % 0xfffffffffffffff1)

export uniform int check() {
    RUN(tiles)
    RUN(divided)
    RUN(shifted)
    RUN(backwards)
    RUN(counted)
    RUN(by_constants)
    return 0;
}
