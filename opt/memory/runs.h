// Runs of instructions within a block, of which a test chooses one of two copies.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft {

/// Whether a run that ends at `from` may grow to `to`, which is later in the same block.
bool isCheaplyDuplicated(llvm::Instruction *from, llvm::Instruction *to);

/// Runs the instructions from `first` to `last` if `test` holds, and otherwise `copies` of them. Returns the branch.
llvm::BranchInst *duplicateRun(llvm::Instruction &first, llvm::Instruction &last, llvm::Value *test,
                               llvm::ValueToValueMapTy &copies);

} // namespace weft
