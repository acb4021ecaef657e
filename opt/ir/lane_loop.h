// Scalar loops over the lanes of a mask.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::ir {

/// Emits a loop over the lanes that `mask` has on, lowest first, and leaves the builder after it. `emitLane` gets the
/// lane's number. If there is a `type`, it returns an element of that, and the loop returns them all, with zeros in the
/// other lanes.
llvm::Value *emitLaneLoop(llvm::IRBuilderBase &builder, llvm::Value *mask, llvm::Type *type,
                          llvm::function_ref<llvm::Value *(llvm::Value *lane)> emitLane,
                          llvm::MDNode *weights = nullptr);

} // namespace weft::ir
