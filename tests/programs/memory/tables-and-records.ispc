// Look-ups in small tables, and neighbouring elements at an index that is not known.
// flags: --wno-perf
#include "Inputs/buffers.isph"

struct Pair {
    int first, second;
};

static const uniform float floats[5] = {0.5, -1, 2, 7.25, 9};
static const uniform int ints[20] = {0, 3, 12, 27, 48, 75, 7, 46, 91, 41, 98, 60, 28, 2, 83, 69, 61, 59, 63, 73};
static const uniform int64 longs[6] = {1, -2, 3ll << 40, -5ll * 65536 * 65536, 7, 11ll << 59};
static const uniform uint8 bytes[23] = {7, 96, 185, 18, 107, 196, 29, 118, 207, 40, 129, 218,
                                        200, 253, 50, 103, 156, 209, 6, 59, 112, 165, 218};
static const uniform int16 shorts[9] = {-30000, -22999, -15998, -8997, -1996, 5005, 12006, 19007, 26008};
static const uniform Pair pairs[3] = {{1, 20}, {300, 4000}, {50000, 600000}};

#define AT (i * i % n)

COMPARE(five_floats, float, 1, n, out[i] = floats[i * i % 5])
COMPARE(neighbours_in_table, int, n, n, out[i] = ints[min(src[i] & 31, 18)] - ints[min(src[i] & 31, 18) + 1])
COMPARE(wide_entries, int64, n, n, out[i] = longs[(src[i] & 255) % 6])
COMPARE(hex_digits, uint8, n, n, out[i] = bytes[src[i] & 15])
COMPARE(odd_bytes, uint8, n, n, if (src[i] < 23) out[i] = bytes[src[i]])
COMPARE(short_entries, int16, n, n, out[i] = shorts[(src[i] & 255) % 9])
COMPARE(table_of_structs, int, n, n, out[i] = pairs[(src[i] & 255) % 3].second - pairs[src[i] & 1].first)
COMPARE(range_of_index, int, min(n, 16), n, out[i] = src[(i * 7 % n) & 15])
COMPARE(range_of_bytes, int8, min(n, 32), n, if (i % 3 == 1) out[i] = src[(i * 7 % n) & 31])
COMPARE(three_fields, int, 3 * n, n, out[i] = src[3 * AT] ^ (src[3 * AT + 1] | src[3 * AT + 2]))
COMPARE(three_bytes, uint8, 3 * n, n, if (i % 4 != 0) out[i] = src[3 * AT] + 2 * src[3 * AT + 1] - src[3 * AT + 2])
COMPARE(next_element, double, n + 1, n, out[i] = src[AT + 1] - src[AT])
COMPARE(five_words, int16, 5 * n, n, out[i] = src[5 * AT] - src[5 * AT + 3] + 2 * src[5 * AT + 4])
COMPARE(store_fields, int, n, 3 * n, out[3 * AT] = src[i]; out[3 * AT + 1] = i; out[3 * AT + 2] = 9)
COMPARE(store_bytes, uint8, n, 4 * n, if (src[i] & 2) { out[4 * AT] = src[i]; out[4 * AT + 1] = i; out[4 * AT + 3] = 9; })
COMPARE(long_byte_table, uint8, 766, n, out[i] = src[(int)(uint8)(i * i) * 3])
COMPARE(interpolated, int, n, n, out[i] = src[AT] ^ src[min(AT + 1, n - 1)] >> 1)
COMPARE(interpolated_bytes, uint8, n, n,
        if (i % 3 != 0) out[i] = src[clamp(AT - 2, 0, n - 1)] - src[clamp(AT - 1, 0, n - 1)])
COMPARE(interpolated_backwards, int, n, n,
        out[i] = src[n - 1 - min(AT + 1, n - 1)] ^ src[n - 1 - min(AT, n - 1)] >> 1)

export uniform int check() {
    RUN(five_floats)
    RUN(neighbours_in_table)
    RUN(wide_entries)
    RUN(hex_digits)
    RUN(odd_bytes)
    RUN(short_entries)
    RUN(table_of_structs)
    RUN(range_of_index)
    RUN(range_of_bytes)
    RUN(three_fields)
    RUN(three_bytes)
    RUN(next_element)
    RUN(five_words)
    RUN(store_fields)
    RUN(store_bytes)
    RUN(long_byte_table)
    RUN(interpolated)
    RUN(interpolated_bytes)
    RUN(interpolated_backwards)
    return 0;
}
