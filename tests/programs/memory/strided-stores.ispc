// Stores with constant offsets write what scalar stores do, and nothing between or beyond.
// flags: --wno-perf
#include "Inputs/buffers.isph"

COMPARE(pairs, float, n, 2 * n, out[2 * i] = src[i]; out[2 * i + 1] = -src[i])
COMPARE(even_words, int16, n, 2 * n - 1, out[2 * i] = src[i])
COMPARE(even_ints, int, n, 2 * n - 1, if (i % 3 != 1) out[2 * i] = src[i])
COMPARE(pixels, uint8, n, 3 * n, out[3 * i + 2] = src[i]; out[3 * i] = i; out[3 * i + 1] = 7)
COMPARE(some_pixels, uint8, n, 4 * n,
        if (src[i] & 1) { out[4 * i] = 1; out[4 * i + 1] = i; out[4 * i + 2] = 3; out[4 * i + 3] = src[i]; })
COMPARE(triples, int64, n, 3 * n, out[3 * i] = src[i]; out[3 * i + 1] = i; out[3 * i + 2] = ~src[i])
COMPARE(three_of_four, int, n, 4 * n - 1, out[4 * i] = src[i]; out[4 * i + 1] = i; out[4 * i + 2] = ~src[i])
COMPARE(far_apart, int16, n, 19 * n - 16, out[19 * i] = src[i]; out[19 * i + 1] = i; out[19 * i + 2] = 3)
COMPARE(backwards, int16, n, n, out[n - 1 - i] = src[i])
COMPARE(in_place, int, 1, 2 * n,
        out[2 * i] ^= out[2 * i + 1]; out[2 * i + 1] ^= out[2 * i]; out[2 * i] ^= out[2 * i + 1])
COMPARE(rewritten, int, n, 2 * n, out[2 * i] = src[i]; out[2 * i + 1] = 1; out[2 * i] = i)
COMPARE(last_lane_wins, int, n, (n + 1) / 2, out[i / 2] = src[i])
COMPARE(one_address, int8, n, 1, if (i % 7 == 2) out[i - i] = src[i])
COMPARE(uniform_stride, double, n, (n - 1) * (n % 5) + 1, out[i * (n % 5)] = src[i])
COMPARE(quads, int, n, 4 * n, out[4 * i] = src[i]; out[4 * i + 1] = i; out[4 * i + 2] = ~src[i]; out[4 * i + 3] = 5)
COMPARE(one_field_of_many, int64, n, 10 * n - 9, if (i % 4 != 1) out[10 * i] = src[i])

export uniform int check() {
    RUN(pairs)
    RUN(even_words)
    RUN(even_ints)
    RUN(pixels)
    RUN(some_pixels)
    RUN(triples)
    RUN(three_of_four)
    RUN(far_apart)
    RUN(backwards)
    RUN(in_place)
    RUN(rewritten)
    RUN(last_lane_wins)
    RUN(one_address)
    RUN(uniform_stride)
    RUN(quads)
    RUN(one_field_of_many)
    return 0;
}
