// Loading a function's tile configurations, and giving the thread its own back.
#pragma once

#include "opt/matrix/tiles/config.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::matrix {

/// A configuration that must be loaded before `place`: the only one of `configs`, or number `rowLimit` counting from 1.
struct ConfigNeed {
    llvm::Instruction *place;
    llvm::SmallVector<TileConfig, 1> configs;
    llvm::Value *rowLimit = nullptr;
};

/// Meets `needs`, outside every loop that has only one. Calls that may use the tiles, and the caller, find the tiles as
/// they were. It adds no blocks to `function`.
void placeSwitches(llvm::Function &function, const llvm::LoopInfo &loops, llvm::ArrayRef<ConfigNeed> needs);

} // namespace weft::matrix
