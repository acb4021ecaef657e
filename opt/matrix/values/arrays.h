// Takes apart local arrays and structs of matrices, so that products on them can be planned like any others.
//
//     for (i = 0; i < 2; ++i) mad(c[i], a[i], b)    =>    mad(c0, a0, b); mad(c1, a1, b)
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft::matrix {

/// Unrolls the short loops of constant length that step through local matrices.
void unrollLoopsOverMatrices(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// Gives each matrix of a local aggregate its own variable, if only operations and copies at constant offsets use that.
void splitAggregatesOfMatrices(llvm::Function &function);

} // namespace weft::matrix
