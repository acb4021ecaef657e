// Each product happens as often as control reaches it: in foreach, under varying conditions, through early exits and
// recursion, and not at all in a loop of no iterations.
#include <amx.isph>
extern "C" uniform int opaque(uniform int value);

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {64, 4, 64}, {1, 1, 1}};
static uniform int8 ramp[1024], first_only[64];

// Adds ramp[i] to the first sum.
inline void add(uniform int i) {
    amx_tile_load(1, ramp + i, 0);
    amx_tile_load(2, first_only, 0);
    amx_dpbssd(0, 1, 2);
}

static noinline uniform int take_sum() {
    uniform int sums[16];
    amx_tile_store(0, (Bytes)sums, 0);
    amx_tile_zero(0);
    return sums[0];
}

static noinline void add_until(uniform int last) {
    for (uniform int i = 0;; ++i) {
        if (i % 3 == 0)
            continue;
        if (i > last)
            return;
        add(i);
    }
}

static void add_recursively(uniform int i) {
    if (i == 0)
        return;
    add(i);
    add_recursively(i - 1);
    add(1);
}

export uniform int check() {
    foreach (i = 0 ... 1024)
        ramp[i] = i % 128;
    first_only[0] = 1;
    amx_tile_loadconfig((Bytes)&config);

    for (uniform int i = 0, iterations = opaque(0); i < iterations; ++i)
        add(5);
    if (take_sum() != 0) return 1;

    uniform int8 copy[1024];
    const uniform int count = opaque(9 * programCount + 1);
    foreach (i = 0 ... count) {
        copy[i] = ramp[i];
        add(1);
    }
    if (take_sum() != 10 || copy[count - 1] != (count - 1) % 128) return 2;

    const int lane = programIndex + opaque(0);
    if (lane < 0)
        add(1);
    if (lane == 1)
        add(2);
    for (int i = 0; i < lane; ++i)
        add(4);
    if (take_sum() != 2 + 4 * (programCount - 1)) return 3;

    add_until(opaque(99));
    if (take_sum() != 99 * 100 / 2 - 3 * 33 * 34 / 2) return 4;
    add_recursively(opaque(40));
    if (take_sum() != 40 * 41 / 2 + 40) return 5;

    // The sum becomes an operand by way of memory.
    amx_tile_load(1, ramp + 1, 0);
    uniform int running[16] = {1};
    for (uniform int i = 0, iterations = opaque(6); i < iterations; ++i) {
        amx_tile_load(0, (Bytes)running, 0);
        amx_tile_load(2, (Bytes)running, 0);
        amx_dpbssd(0, 1, 2);
        amx_tile_store(0, (Bytes)running, 0);
    }
    amx_tile_release();
    return running[0] == 64 ? 0 : 6;
}
