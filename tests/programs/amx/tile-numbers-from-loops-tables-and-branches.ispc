// Tile numbers may come from a short counted loop, a constant table or a static function, at every level. Calls in two
// branches that differ only in their tile stay apart.
#include <amx.isph>
extern "C" uniform int opaque(uniform int value);

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {4, 4, 4, 4, 4, 4, 4, 4}, {1, 1, 1, 1, 1, 1, 1, 1}};
static const uniform uint8 order[4] = {7, 2, 5, 0};

static uniform int mirror(uniform int tile) { return 7 - tile; }
static void store(uniform int tile, uniform int &to) { amx_tile_store(tile, (Bytes)&to, 4); }

export uniform int check() {
    uniform int values[8] = {10, 11, 12, 13, 14, 15, 16, 17}, out[4];
    amx_tile_loadconfig((Bytes)&config);
    for (uniform int i = 0; i < 2; ++i)
        for (uniform int j = 0; j < 4; ++j)
            amx_tile_load(mirror(4 * i + j), (Bytes)&values[4 * i + j], 4);
    if (opaque(0))
        amx_tile_zero(2);
    else
        amx_tile_zero(5);
    for (uniform int i = 0; i < 4; ++i)
        store(order[i], out[i]);
    amx_tile_release();
    return out[0] == 10 && out[1] == 15 && out[2] == 0 && out[3] == 17 ? 0 : 1;
}
