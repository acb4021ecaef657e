// The routines that tile and matrix code call keep to 256-bit registers where the target does. The matrix type names no
// instruction, so --amx=native leaves it vector code on a target without tiles.
// RUN: %weft %s -DTILES --target=avx512icl-x8 --emit-asm -o - | FileCheck %s --implicit-check-not=%%zmm
// RUN: %weft %s --target=avx512icl-x16 --opt=disable-zmm --amx=native --emit-asm -o - | FileCheck %s --implicit-check-not=%%zmm
// CHECK: vpdpbusd {{.*}}%ymm
#ifdef TILES
#include <amx.isph>

export void multiply(const uniform int8 config[], const uniform int8 a[], const uniform int8 b[], uniform int8 c[]) {
    amx_tile_loadconfig(config);
    amx_tile_load(1, a, 64);
    amx_tile_load(2, b, 64);
    amx_dpbusd(0, 1, 2);
    amx_tile_store(0, c, 64);
}
#else
#include <matrix.isph>

export void multiply(const uniform uint8 x[], const uniform int8 w[], uniform int out[], uniform int n) {
    matrix<uint8, 16, 64, matrix_a> a;
    matrix<int8, 64, 32, matrix_b> b;
    matrix<int32, 16, 32, matrix_acc> c;
    matrix_fill(c, 0);
    matrix_load_checked(a, x, n, n, n, 0, 0);
    matrix_load(b, w, n);
    matrix_mad(c, a, b);
    matrix_store(c, out, n, matrix_col_major);
}
#endif
