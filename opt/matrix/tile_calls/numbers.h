// Turning tile numbers into constants.
#pragma once

#include "target/settings.h"

#include <llvm/IR/PassManager.h>

namespace weft::matrix {

/// Folds, inlines and unrolls until every tile number that can be a constant is one. It may delete functions.
void foldTileNumbers(llvm::Module &module, llvm::FunctionAnalysisManager &analyses, const Settings &settings);

} // namespace weft::matrix
