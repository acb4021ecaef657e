// Loading a function's tile configurations, and giving the thread its own back.
#pragma once

#include "opt/matrix/tiles/config.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::matrix {

/// `config` must be loaded before `place`.
struct ConfigNeed {
    llvm::Instruction *place;
    TileConfig config;
};

/// Meets `needs`, outside every loop that has only one. Calls that may use the tiles, and the caller, find the tiles as
/// they were. It adds no blocks to `function`.
void placeSwitches(llvm::Function &function, const llvm::LoopInfo &loops, llvm::ArrayRef<ConfigNeed> needs);

} // namespace weft::matrix
