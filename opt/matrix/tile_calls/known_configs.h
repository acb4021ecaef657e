// Which tile configuration is in force where, as far as constants tell.
#pragma once

#include "opt/matrix/tiles/config.h"

#include <llvm/IR/PassManager.h>

namespace weft::matrix {

/// For a call that loads a constant configuration, what it loads, valid or not. For a call that names tiles, the valid
/// configuration that holds on every path to it.
using KnownConfigs = llvm::DenseMap<const llvm::CallInst *, TileConfig>;

KnownConfigs findKnownConfigs(llvm::ArrayRef<llvm::Function *> functions, llvm::FunctionAnalysisManager &analyses);

} // namespace weft::matrix
