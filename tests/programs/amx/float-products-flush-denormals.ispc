// A bf16 denormal counts as 0, a float denormal is flushed on the way in and out, and the program's own arithmetic
// keeps its denormals afterwards.
#include <amx.isph>
extern "C" uniform int opaque(uniform int value);

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {64, 4, 64}, {1, 1, 1}};

static uniform uint32 sum_of(uniform uint32 sum, uniform uint32 a, uniform uint32 b) {
    uniform uint32 sums[16] = {sum}, right[16] = {b};
    amx_tile_load(0, (Bytes)&sums, 64);
    amx_tile_load(1, (Bytes)&a, 4);
    amx_tile_load(2, (Bytes)&right, 64);
    amx_dpbf16ps(0, 1, 2);
    amx_tile_store(0, (Bytes)&sums, 64);
    return sums[0];
}

export uniform int check() {
    const uniform uint32 one = 0x3f80, half = 0x3f00, large = 0x7e00, least_normal = 0x0080, denormal = 0x0040;
    amx_tile_loadconfig((Bytes)&config);
    if (sum_of(0, least_normal, one) != least_normal << 16) return 1;
    if (sum_of(0, denormal, large) != 0) return 2;
    if (sum_of(0, least_normal, half) != 0) return 3;
    if (sum_of(denormal << 16, least_normal, one) != least_normal << 16) return 4;
    amx_tile_release();
    return intbits(floatbits(opaque(1)) + floatbits(opaque(2))) == 3 ? 0 : 5;
}
