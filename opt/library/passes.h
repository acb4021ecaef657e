// The passes that fold and expand the builtins of builtins/library.def.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Folds high-level builtins of constants, and combines them with each other and with their operands.
bool foldLibrary(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Expands the builtins that have one form on every target, so that the analyses of masks and lanes see through them.
bool expandPortable(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Replaces `exp`, `log`, `log10`, `pow` and `reduce_angle` with the body of the library function that each call names.
bool expandMaths(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

/// Expands the builtins whose instructions depend on the target. It may emit masked loads and stores of core.def.
bool expandForTarget(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

/// Rewrites the operations on `half` for which LLVM would call its run-time library.
bool expandHalf(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft
