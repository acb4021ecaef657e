// The passes that reshape loops.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Runs several turns of a loop side by side. It leaves alone a loop that is not rotated.
bool jamLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
