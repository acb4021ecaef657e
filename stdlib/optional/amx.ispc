// <amx.isph>: one function for each tile instruction. docs/amx.md describes them.

void __ispc_amx_tile_loadconfig(const uniform int8 *uniform config);
inline void amx_tile_loadconfig(const uniform int8 *uniform config) {
    __ispc_amx_tile_loadconfig(config);
}

void __ispc_amx_tile_storeconfig(uniform int8 *uniform config);
inline void amx_tile_storeconfig(uniform int8 *uniform config) {
    __ispc_amx_tile_storeconfig(config);
}

void __ispc_amx_tile_release();
inline void amx_tile_release() {
    __ispc_amx_tile_release();
}

void __ispc_amx_tile_zero(uniform uint8 tile);
inline void amx_tile_zero(uniform uint8 tile) {
    __ispc_amx_tile_zero(tile);
}

void __ispc_amx_tile_load(uniform uint8 tile, const uniform int8 *uniform data, uniform int64 stride);
inline void amx_tile_load(uniform uint8 tile, const uniform int8 *uniform data, uniform int64 stride) {
    __ispc_amx_tile_load(tile, data, stride);
}

void __ispc_amx_tile_load_t1(uniform uint8 tile, const uniform int8 *uniform data, uniform int64 stride);
inline void amx_tile_load_t1(uniform uint8 tile, const uniform int8 *uniform data, uniform int64 stride) {
    __ispc_amx_tile_load_t1(tile, data, stride);
}

void __ispc_amx_tile_store(uniform uint8 tile, uniform int8 *uniform data, uniform int64 stride);
inline void amx_tile_store(uniform uint8 tile, uniform int8 *uniform data, uniform int64 stride) {
    __ispc_amx_tile_store(tile, data, stride);
}

void __ispc_amx_dpbssd(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpbssd(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpbssd(dst, src1, src2);
}

void __ispc_amx_dpbsud(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpbsud(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpbsud(dst, src1, src2);
}

void __ispc_amx_dpbusd(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpbusd(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpbusd(dst, src1, src2);
}

void __ispc_amx_dpbuud(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpbuud(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpbuud(dst, src1, src2);
}

void __ispc_amx_dpbf16ps(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpbf16ps(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpbf16ps(dst, src1, src2);
}

void __ispc_amx_dpfp16ps(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2);
inline void amx_dpfp16ps(uniform uint8 dst, uniform uint8 src1, uniform uint8 src2) {
    __ispc_amx_dpfp16ps(dst, src1, src2);
}
