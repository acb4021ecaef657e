// RUN: not %weft %s --target=avx512spr-x16 -O0 -o %t.o 2> %t.log
// RUN: FileCheck %s < %t.log
// RUN: grep ": error: " %t.log | count 9
// RUN: not %weft %s --target=avx2-i32x8 -O2 -o %t.o 2> %t.log
// RUN: FileCheck %s < %t.log
// RUN: grep ": error: " %t.log | count 9
#include <amx.isph>

typedef uniform int8 *uniform Bytes;
struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config good = {1, 0, {0}, {64, 64, 64, 6}, {16, 16, 8, 1}};

export void not_constant(uniform uint8 tile) {
    // CHECK-DAG: :[[@LINE+1]]:5: error: the tile numbers of 'amx_tile_zero' must be compile-time constants
    amx_tile_zero(tile);
}

static inline void clear(uniform int tile) {
    // CHECK-DAG: :[[@LINE+1]]:5: error: there is no tile 8; tile numbers go from 0 to 7
    amx_tile_zero(tile + 1);
}

export void out_of_range() {
    clear(6);
    // CHECK-DAG: :[[@LINE+1]]:5: note: in the function called here
    clear(7);
}

export void twice() {
    // CHECK-DAG: :[[@LINE+1]]:5: error: 'amx_dpbuud' names tile 2 twice; its three tiles must be distinct
    amx_dpbuud(0, 2, 2);
}

export void invalid() {
    uniform Config config = good;
    config.palette = 2;
    // CHECK-DAG: :[[@LINE+1]]:5: error: invalid tile configuration: the palette is 2, and must be 0 or 1
    amx_tile_loadconfig((Bytes)&config);
    config = good;
    config.rows[8] = 1;
    // CHECK-DAG: :[[@LINE+1]]:5: error: invalid tile configuration: byte 56 is reserved, and must be 0
    amx_tile_loadconfig((Bytes)&config);
    config.rows[8] = 0;
    config.rows[1] = 17;
    // CHECK-DAG: :[[@LINE+1]]:5: error: invalid tile configuration: tile 1 has 17 rows of 64 bytes; a tile has 1 to 16
    amx_tile_loadconfig((Bytes)&config);
    config.rows[1] = 0;
    // CHECK-DAG: :[[@LINE+1]]:5: error: invalid tile configuration: tile 1 has 0 rows of 64 bytes
    amx_tile_loadconfig((Bytes)&config);
}

static noinline void configure() { amx_tile_loadconfig((Bytes)&good); }

export void misfit(Bytes data, uniform int count) {
    configure();
    for (uniform int i = 0; i < count; ++i)
        // CHECK-DAG: :[[@LINE+1]]:9: error: the tile shapes do not fit 'amx_dpbssd': tile 0 has 16 rows of 64 bytes, tile 1 has 16 rows of 64 bytes and tile 2 has 8 rows of 64 bytes
        amx_dpbssd(0, 1, 2);
    // CHECK-DAG: :[[@LINE+1]]:5: error: the tile shapes do not fit 'amx_dpbf16ps': the configuration gives tile 5 no shape
    amx_dpbf16ps(0, 1, 5);
    // CHECK-DAG: :[[@LINE+1]]:5: warning: 'amx_tile_load' will stop the program: tile 3 has 1 row of 6 bytes, which is not a multiple of 4
    amx_tile_load(3, data, 64);
    amx_tile_release();
    // CHECK-DAG: :[[@LINE+1]]:5: warning: 'amx_tile_store' will stop the program: no tile configuration is loaded
    amx_tile_store(0, data, 64);
}

// One path's configuration says nothing about the other's.
export void either(Bytes other, uniform bool flag) {
    amx_tile_loadconfig((Bytes)&good);
    if (flag)
        amx_tile_loadconfig(other);
    amx_dpbssd(0, 1, 2);
}
