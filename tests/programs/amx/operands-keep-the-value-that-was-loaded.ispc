// A tile holds what memory held at the load, even if the memory changes before the product or after a long loop.
#include <amx.isph>
extern "C" uniform int opaque(uniform int value);

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {64, 64, 64}, {16, 16, 16}};

export uniform int check() {
    uniform int8 a[1024], b[1024], seen[1024];
    uniform int c[256];
    foreach (i = 0 ... 1024) { a[i] = 1; b[i] = 2; }
    amx_tile_loadconfig((Bytes)&config);
    for (uniform int i = 0; i < opaque(3); ++i) {
        amx_tile_load(1, a, 64);
        amx_tile_load(2, b, 64);
        a[0] += 10;
        amx_dpbssd(0, 1, 2);
    }
    const uniform int iterations = opaque(100);
    for (uniform int i = 0; i < iterations; ++i) {
        amx_tile_load(1, a, 64);
        amx_dpbssd(0, 1, 2);
    }
    a[0] = 0;
    amx_tile_store(0, (Bytes)c, 64);
    amx_tile_store(1, seen, 64);
    amx_tile_release();
    if (c[16] != 103 * 128) return 1;
    if (c[0] != 103 * 128 + 2 * (10 + 20 + 100 * 30)) return 2;
    return seen[0] == 31 ? 0 : 3;
}
