// The passes over the matrix type and over the tile calls of <amx.isph>.
//
//   ir/          the builtins' operands, what they may touch, and the means to generate loops and routines
//   values/      matrices as values: the graph of a stretch of code, its fusion, and its kernels
//   memory/      loads, stores and single elements
//   vector/      products in vector registers
//   tiles/       the tile instructions, and products of matrices in them
//   tile_calls/  the program's own tile calls, as instructions or on the products of vector/
#pragma once

#include "opt/context.h"

namespace weft::matrix {

/// Makes every tile number a constant, and refuses the tile calls that cannot work.
ModulePass checkTiles;

/// Replaces the operations on matrices with vector code, or with `__ispc_matrix_product` where tiles will do the work.
/// It runs at -O0 too. Elsewhere it belongs after inlining and promotion to registers, and before the passes on masks
/// and memory, for which it leaves masked accesses and consecutive column numbers.
ModulePass resolveMatrices;

/// Turns `__ispc_matrix_product` and `__ispc_matrix_copy_rows` into tile calls and plain copies.
ModulePass placeMatrixTiles;

/// Replaces checked tile calls with tile instructions or with vector code.
ModulePass lowerTiles;

} // namespace weft::matrix
