// The matrix type on targets that have tiles.
#pragma once

#include "opt/context.h"
#include "opt/products/sum_block.h"

#include <llvm/IR/PassManager.h>

namespace weft {

/// Whether matrix products of this kind are left for placeMatrixTiles().
bool matricesUseTiles(const llvm::Module &module, const PassContext &context, ProductKind kind);

/// Turns `__ispc_matrix_product` and `__ispc_matrix_copy_rows` into tile calls and plain copies.
bool placeMatrixTiles(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

} // namespace weft
