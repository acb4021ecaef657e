// The passes that find cheaper instructions for varying integer arithmetic. Each is described at the head of its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool findExtremes(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool findSaturation(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool expandDivision(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool narrowArithmetic(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool pairProducts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
