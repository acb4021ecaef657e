// The passes that reshape loops.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Gives the whole gangs of a `foreach` a loop without a mask.
bool splitForeach(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Does the same for a loop whose lanes finish together.
bool splitDivergentLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Says how far each loop of unknown count is to be unrolled.
bool chooseUnrolling(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Asks for the unrolling of loops that keep a small local array in memory.
bool markArrayLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Copies a small loop that stores under a fixed mask, for when every lane is on.
bool unswitchMasks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Runs several turns of a loop side by side. It leaves alone a loop that is not rotated.
bool jamLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
