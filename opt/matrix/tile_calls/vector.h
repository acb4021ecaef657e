// Tile calls on a target without tiles.
#pragma once

#include "opt/matrix/tile_calls/known_configs.h"

namespace weft::matrix {

/// Emits vector code for the tile calls of `function`, and leaves the calls themselves to be erased.
void emitVectorCode(llvm::Function &function, const KnownConfigs &configs, const PassContext &context);

} // namespace weft::matrix
