// Loops over 8- and 16-bit data, which run several gangs at a time and in narrow lanes where they can.
// flags: --wno-perf
#include "Inputs/buffers.isph"

COMPARE(luma, uint8, 3 * n, n,
        out[i] = (77 * (int)src[3 * i] + 150 * (int)src[3 * i + 1] + 29 * (int)src[3 * i + 2] + 128) >> 8)
COMPARE(too_large_for_16_bits, uint8, n + 1, n, out[i] = (200 * (int)src[i] + 200 * (int)src[i + 1]) >> 9)
COMPARE(sharpened, uint8, n + 2, n, out[i] = clamp((4 * (int)src[i + 1] - (int)src[i] - (int)src[i + 2]) >> 1, 0, 255))
COMPARE(difference, int8, n + 1, n, out[i] = abs((int)src[i] - (int)src[i + 1]) / 3)
COMPARE(threshold, uint8, n + 1, n, out[i] = (int)src[i] * 255 > (int)src[i + 1] * 200 ? (int)src[i] % 7 : i)
COMPARE(mixed, int16, n + 1, n,
        out[i] = clamp(((int)src[i] * (int16)(n * 300) + (int)src[i + 1] * 9000) >> 12, -32768, 32767))
COMPARE(mixed_and_cut, int16, n + 1, n, out[i] = ((int)src[i] * 1234 + (int)src[i + 1] * (int)src[i] + n) >> 3)
COMPARE(mixed_with_index, int16, n + 2, n,
        out[i] = ((int)src[i] * 77 + i + (int)src[i + 1] * 9 + (int)src[i + 2] * -5) / 1000)
COMPARE(unsigned_products, uint16, n + 1, n, out[i] = ((int)src[i] * 1000 + (int)src[i + 1] * 3000) >> 12)
COMPARE(saturated, uint8, n + 1, n, out[i] = max(min((int)src[i] + (int)src[i + 1], 255) - (int)out[i], 0))
COMPARE(through_float, uint8, n, n, out[i] = (int)((float)src[i] * 0.75f))
COMPARE(through_pow, uint8, 3 * n, n, out[i] = (int)(pow((float)(src[3 * i] & 7), 1.5f) + 0.25f))
COMPARE(through_exp_and_log, uint8, 2 * n, n, out[i] = (int)(exp(log(1.0f + src[2 * i])) + 0.5f))
COMPARE(under_a_mask, uint8, n, n, if (src[i] > 100) out[i] += src[i])
COMPARE(depends_on_earlier_gang, uint8, 1, n + programCount, out[i + programCount] = out[i] + 1)

export uniform int check() {
    RUN(luma)
    RUN(too_large_for_16_bits)
    RUN(sharpened)
    RUN(difference)
    RUN(threshold)
    RUN(mixed)
    RUN(mixed_and_cut)
    RUN(mixed_with_index)
    RUN(unsigned_products)
    RUN(saturated)
    RUN(through_float)
    RUN(through_pow)
    RUN(through_exp_and_log)
    RUN(under_a_mask)
    RUN(depends_on_earlier_gang)
    return 0;
}
