// Tile calls on a target that has tiles.
#pragma once

#include "opt/matrix/tiles/instructions.h"

namespace weft::matrix {

/// Asks Linux for the use of tiles, unless the program has already. If Linux refuses, the program says why and aborts.
void requireTilePermission(llvm::IRBuilderBase &builder);

/// Emits the instruction for `call`, or vector code on the real tiles if the target lacks that one instruction.
void emitNative(llvm::IRBuilderBase &builder, const TileCall &call, const PassContext &context);

} // namespace weft::matrix
