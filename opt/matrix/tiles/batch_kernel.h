// Runs a batch of products (vector/plan.h) in tiles, for a sum that is too large to stay in them. Each block of the sum
// goes through the whole batch, so it is loaded and stored once and not at each step over depth.
#pragma once

#include "opt/matrix/vector/kernel.h"

namespace weft::matrix {

/// Whether the tiles can hold a sum beside one of each operand.
bool fitsInTiles(const MatrixShape &sum);

/// Emits the code where the builder is, so that it shares the function's configuration. The records hold whole products
/// of the shape of `mad`. `startsAtZero` is an i1.
void emitTileKernel(const MatrixEmitter &out, const llvm::CallInst &mad, const KernelArguments &arguments,
                    llvm::Value *startsAtZero);

} // namespace weft::matrix
