// The passes that find cheaper instructions for arithmetic. Each is described at the head of its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool inlineFormulas(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool contractProducts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool findExtremes(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool findSaturation(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool expandDivision(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool narrowArithmetic(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool pairProducts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
