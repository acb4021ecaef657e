// The passes that choose how varying values are read from memory and written to it.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Replaces every masked load, masked store, gather and scatter by code for the target.
bool lowerMemory(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
