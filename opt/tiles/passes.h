// The passes over tile calls.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Makes every tile number a constant, and refuses the tile calls that cannot work.
bool checkTiles(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

/// Replaces checked tile calls with tile instructions or with vector code.
bool lowerTiles(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

} // namespace weft
