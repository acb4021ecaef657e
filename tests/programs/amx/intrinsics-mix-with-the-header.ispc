// LLVM's tile intrinsics work on the same tiles as <amx.isph>, on every target.
// flags: --enable-llvm-intrinsics
#include <amx.isph>
extern "C" uniform int opaque(uniform int value);

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {4, 4, 4}, {1, 1, 1}};

export uniform int check() {
    uniform int8 a[4] = {1, -2, 3, -4}, b[4] = {10, 20, 30, 40};
    uniform int sum;
    @llvm.x86.ldtilecfg((Bytes)&config);
    @llvm.x86.tilezero((uniform int8)0);
    @llvm.x86.tileloadd64((uniform int8)1, (Bytes)a, (uniform int64)4);
    amx_tile_load(2, b, 4);
    @llvm.x86.tdpbssd((uniform int8)0, (uniform int8)1, (uniform int8)2);
    amx_tile_store(0, (Bytes)&sum, 4);
    @llvm.x86.tilerelease();
    return sum == -100 ? 0 : 1;
}
