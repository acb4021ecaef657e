// AddressSanitizer sees the rows of a tile access, and not the gaps between them.
// REQUIRES: tile-code
// RUN: %weft %s --target=avx2-i32x8 --sanitize=address -g --pic -o %t.o
// RUN: %cxx -fsanitize=address %host %t.o -o %t
// RUN: not %t 2>&1 | FileCheck %s
// RUN: %weft %s --target=avx512gnr-x16 %tile-flags --sanitize=address -g --pic -o %t.o
// RUN: %cxx -fsanitize=address %host %t.o %tile-emulator -Wl,-rpath,%build/lib -o %t
// RUN: not %t 2>&1 | FileCheck %s
#include <amx.isph>

struct Config { uint8 palette, start_row, reserved[14]; uint16 row_bytes[16]; uint8 rows[16]; };
static const uniform Config config = {1, 0, {0}, {8}, {2}};

export uniform int check() {
    uniform int8 *uniform first = uniform new uniform int8[8], *uniform second = uniform new uniform int8[8];
    amx_tile_loadconfig((uniform int8 *uniform)&config);
    amx_tile_load(0, first, second - first);
    // CHECK: heap-buffer-overflow
    // CHECK: WRITE of size 8
    // CHECK-NEXT: sanitize.ispc:[[@LINE+1]]
    amx_tile_store(0, first, 4);
    return 0;
}
