// The passes that choose how varying values are read from memory and written to it. Each is described at the head of
// its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool absorbNanIndices(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool wrapOffsets(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool foldComparisons(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool foldAccesses(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool widenGangs(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool versionLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool guardAccesses(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool unmaskStores(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool shapeAccesses(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool slideWindows(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool lookUpTables(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool pairGathers(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool splitConstantMasks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool reportGathers(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool mergeGathers(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool lowerMemory(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
