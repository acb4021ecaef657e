// c = a * b on raw tiles, two by two: tiles 0 to 3 hold sums, 4 and 5 rows of `a`, and 6 and 7 columns of `b`.
// m and n are multiples of 32, a row of `a` is a multiple of 64 bytes, and `b` is packed as in matrix.ispc.
#include "variant.isph"
#include <amx.isph>

struct TileConfig {
    uint8 palette;
    uint8 startRow;
    uint8 reserved[14];
    uint16 rowBytes[16];
    uint8 rows[16];
};

static const uniform TileConfig fullTiles = {
    1, 0, {0}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};

template <int ElementBytes> static inline void product(uniform uint8 sum, uniform uint8 left, uniform uint8 right) {
    if (ElementBytes == 1)
        amx_dpbusd(sum, left, right);
    else
        amx_dpbf16ps(sum, left, right);
}

template <int ElementBytes> static inline void fourProducts() {
    product<ElementBytes>(0, 4, 6);
    product<ElementBytes>(1, 4, 7);
    product<ElementBytes>(2, 5, 6);
    product<ElementBytes>(3, 5, 7);
}

template <int ElementBytes>
static inline void multiply(const uniform int8 a[], const uniform int8 packed[], uniform int8 c[], uniform int m,
                            uniform int n, uniform int k) {
    const uniform int64 aStride = k * ElementBytes, cStride = n * 4;
    amx_tile_loadconfig((const uniform int8 *uniform)&fullTiles);
    for (uniform int band = 0; band < m; band += 128)
        for (uniform int col = 0; col < n; col += 32)
            for (uniform int row = band; row < min(band + 128, m); row += 32) {
                const uniform int8 *uniform left = a + row * aStride;
                const uniform int8 *uniform right = packed + col * aStride;
                amx_tile_zero(0);
                amx_tile_zero(1);
                amx_tile_zero(2);
                amx_tile_zero(3);
                for (uniform int64 depth = 0; depth < aStride; depth += 64) {
                    amx_tile_load(4, left + depth, aStride);
                    amx_tile_load(5, left + 16 * aStride + depth, aStride);
                    amx_tile_load(6, right + 32 * depth, 128);
                    amx_tile_load(7, right + 32 * depth + 64, 128);
                    fourProducts<ElementBytes>();
                }
                uniform int8 *uniform sums = c + row * cStride + col * 4;
                amx_tile_store(0, sums, cStride);
                amx_tile_store(1, sums + 64, cStride);
                amx_tile_store(2, sums + 16 * cStride, cStride);
                amx_tile_store(3, sums + 16 * cStride + 64, cStride);
            }
    amx_tile_release();
}

export void NAMED(tiles_int8)(const void *uniform a, const void *uniform packed, void *uniform c, uniform int m,
                              uniform int n, uniform int k) {
    multiply<1>((const uniform int8 *uniform)a, (const uniform int8 *uniform)packed, (uniform int8 *uniform)c, m, n, k);
}

export void NAMED(tiles_bf16)(const void *uniform a, const void *uniform packed, void *uniform c, uniform int m,
                              uniform int n, uniform int k) {
    multiply<2>((const uniform int8 *uniform)a, (const uniform int8 *uniform)packed, (uniform int8 *uniform)c, m, n, k);
}

// Nothing but products, which shows the peak of a CPU that has tiles.
template <int ElementBytes> static inline void peak(uniform int64 turns) {
    amx_tile_loadconfig((const uniform int8 *uniform)&fullTiles);
    for (; turns > 0; --turns)
        fourProducts<ElementBytes>();
    amx_tile_release();
}

export void NAMED(peak_int8)(uniform int64 turns) { peak<1>(turns); }

export void NAMED(peak_bf16)(uniform int64 turns) { peak<2>(turns); }
