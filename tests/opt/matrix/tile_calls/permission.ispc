// The program asks Linux for the tiles once, and says why it stops if it is refused.
// REQUIRES: tile-code
// RUN: %weft %s --target=avx512gnr-x16 %tile-flags --pic -o %t.o
// RUN: %cxx %host %t.o %tile-emulator -Wl,-rpath,%build/lib -o %t
// RUN: %t
// RUN: env WEFT_TEST_REFUSE_TILES=1 not --crash %t 2>&1 | FileCheck %s
// CHECK: Linux refused permission to use AMX tiles (No space left on device)
#include <amx.isph>
extern "C" uniform int putenv(uniform int8 *uniform setting);

static const uniform int8 config[64] = {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0,
                                        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
// WEFT_TEST_REFUSE_TILES=1
static uniform int8 refuse[] = {87, 69, 70, 84, 95, 84, 69, 83, 84, 95, 82, 69, 70,
                                85, 83, 69, 95, 84, 73, 76, 69, 83, 61, 49, 0};

export uniform int check() {
    amx_tile_loadconfig(config);
    // A second request would now fail.
    putenv(refuse);
    amx_tile_loadconfig(config);
    uniform int value = 5;
    amx_tile_store(0, (uniform int8 *uniform)&value, 4);
    return value;
}
