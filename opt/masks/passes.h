// The passes that simplify masks and then give them their machine form. Each is described at the head of its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool promoteUnwatched(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool foldMasks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool blendLocals(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool findLocalParameters(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool specialiseMasks(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool priceBuiltins(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool flattenBranches(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool dropDeadLanes(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool splitCounters(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool scalariseUniforms(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool forwardMaskedStores(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool zeroUndefined(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool passMasks(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool widenMasks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool lowerMasks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
