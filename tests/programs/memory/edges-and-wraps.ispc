// Clamped, tested and wrapping indices are right in the gangs at an edge and in those between.
// flags: --wno-perf
#include "Inputs/buffers.isph"

COMPARE(clamped, int, n, n, out[i] = src[clamp(i - 2, 0, n - 1)] ^ src[clamp(i + 3, 0, n - 1)])
COMPARE(min_and_max, uint8, n, n, out[i] = src[max(i - 1, 0)] - src[min(i + 1, n - 1)])
COMPARE(tested, int16, n, n, out[i] = src[i == 0 ? n - 1 : i - 1] - src[i + 1 >= n ? 0 : i + 1])
COMPARE(mirrored, double, n + 3, n, out[i] = src[abs(i - 3)])
COMPARE(clamped_pairs, int, 2 * n, n, out[i] = src[2 * min(i + 1, n - 1)] ^ src[2 * min(i + 1, n - 1) + 1])
COMPARE(periodic, int, n, n, out[i] = src[(i + 5) % n] ^ src[(i + n - 1) % n])
COMPARE(rows, int, n / 40 + 41, n, out[i] = src[i / (40 + n % 2)] ^ src[i % (40 + n % 2)])
COMPARE(ring, int, 128, n, out[i] = src[(i + 3 * n) & 127])
COMPARE(ring_of_any_mask, int, n + 1, n, out[i] = src[(i + 9) & n])
COMPARE(byte_index, int, 256, n, out[i] = src[(uint8)(i + 2 * n)])
COMPARE(signed_byte_index, int16, 256, n, out[i] = src[(int8)(i + n) + 128])
COMPARE(unsigned_index, float, n, n, if (i >= 3) out[i] = src[(uint32)i - (uint32)(n % 4)])
COMPARE(clamped_store, int, n, n, out[min(i + 2, n - 1)] = src[i])
COMPARE(thirds, int16, (n + 2) / 3, n, out[i] = src[i / 3])
COMPARE(halves_below_zero, int, (n + 10) / 2 + 1, n, out[i] = src[(i - 8) / 2 + 4])
COMPARE(assigned, int, n, n, out[i] = src[i + 2 >= n ? n - 1 : i + 2] ^ src[i - 1 < 0 ? 0 : i - 1])
COMPARE(taps, int, n, n, for (uniform int d = -n % 4; d <= n % 3; ++d) out[i] ^= src[clamp(i + d, 0, n - 1)] >> 1)
COMPARE(byte_taps, int, 256, n, for (uniform int d = 0; d < n % 5; ++d) out[i] ^= src[(uint8)(i + d + 200)])

export uniform int check() {
    RUN(clamped)
    RUN(min_and_max)
    RUN(tested)
    RUN(mirrored)
    RUN(clamped_pairs)
    RUN(periodic)
    RUN(rows)
    RUN(ring)
    RUN(ring_of_any_mask)
    RUN(byte_index)
    RUN(signed_byte_index)
    RUN(unsigned_index)
    RUN(clamped_store)
    RUN(thirds)
    RUN(halves_below_zero)
    RUN(assigned)
    RUN(taps)
    RUN(byte_taps)
    return 0;
}
