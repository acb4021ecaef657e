// The passes that let LLVM's scalar optimisations and vectorisers work on uniform loops. Each is described at the head
// of its file.
#pragma once

#include "opt/context.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PassManager.h>

namespace weft {

/// Whether `loop` is innermost and works on scalars alone, outside its rare blocks.
bool isUniformLoop(const llvm::Loop &loop);
/// Whether `function` is worth the time of these passes.
bool hasUniformLoop(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

bool recogniseIdioms(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool outlineRareBlocks(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool vectoriseLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
