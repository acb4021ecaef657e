// The passes that keep LLVM's time in step with a very large function. Each is described at the head of its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool combineInstructions(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool cutLongBlocks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
