// Loads with constant offsets give what scalar loads do, and stay inside their arrays.
// flags: --wno-perf
#include "Inputs/buffers.isph"

COMPARE(pairs, float, 2 * n, n, out[i] = src[2 * i] - src[2 * i + 1])
COMPARE(even_words, int16, 2 * n - 1, n, out[i] = src[2 * i])
COMPARE(pixels, uint8, 3 * n, n, out[i] = src[3 * i] + 2 * src[3 * i + 1] - src[3 * i + 2])
COMPARE(outer_bytes, uint8, 4 * n, n, if (i % 5 != 0) out[i] = src[4 * i] - src[4 * i + 3])
COMPARE(triples, int64, 3 * n, n, out[i] = src[3 * i] + 2 * src[3 * i + 1] - src[3 * i + 2])
COMPARE(quads, int, 4 * n, n, out[i] = (src[4 * i] ^ src[4 * i + 1]) - (src[4 * i + 2] & src[4 * i + 3]))
COMPARE(overlapping, int, 2 * n + 1, n, if (i % 3 != 0) out[i] = src[2 * i] ^ (src[2 * i + 1] | src[2 * i + 2]))
COMPARE(far_apart, int, 17 * n - 14, n, out[i] = src[17 * i] ^ (src[17 * i + 1] | src[17 * i + 2]))
COMPARE(backwards, int8, n, n, out[i] = src[n - 1 - i])
COMPARE(backwards_pairs, double, 2 * n, n, out[i] = src[2 * (n - 1 - i)] - src[2 * (n - i) - 1])
COMPARE(halved, float16, (n + 1) / 2, n, out[i] = src[i / 2])
COMPARE(repeated, int, min(n, 4), n, out[i] = src[i % 4])
COMPARE(swapped, int16, (n + 1) & ~1, n, out[i] = src[i ^ 1])
COMPARE(uniform_stride, int, (n - 1) * (n % 7) + 1, n, out[i] = src[i * (n % 7)])
COMPARE(one_address, int, 1, n, if (i % 11 == 3) out[i] = src[i - i])
COMPARE(eights, int16, 8 * n, n, out[i] = src[8 * i] - src[8 * i + 5] + 2 * src[8 * i + 7])

export uniform int check() {
    RUN(pairs)
    RUN(even_words)
    RUN(pixels)
    RUN(outer_bytes)
    RUN(triples)
    RUN(quads)
    RUN(overlapping)
    RUN(far_apart)
    RUN(backwards)
    RUN(backwards_pairs)
    RUN(halved)
    RUN(repeated)
    RUN(swapped)
    RUN(uniform_stride)
    RUN(one_address)
    RUN(eights)
    return 0;
}
