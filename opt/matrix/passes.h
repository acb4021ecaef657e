// The matrix type's passes.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Replaces the operations on matrices with vector code, or with `__ispc_matrix_product` where tiles will do the work.
/// It runs at -O0 too. Elsewhere it belongs after inlining and promotion to registers, and before the passes on masks
/// and memory, for which it leaves `__ispc_masked_store` and consecutive column numbers.
bool resolveMatrices(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

} // namespace weft
