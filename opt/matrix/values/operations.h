// What each operation of a function does to matrices, once its products are planned, and where variables are live.
#pragma once

#include "opt/matrix/vector/plan.h"
#include "target/target.h"

#include <llvm/ADT/BitVector.h>

namespace weft::matrix {

class Operations {
public:
    Operations(llvm::Function &function, const ProductPlan &plan, const Aliasing &aliasing, const Target &target);

    /// The load whose block a product reads in place of one of its matrices, or null.
    llvm::CallInst *loadFor(const llvm::Instruction &operation, const MatrixAccess &access) const;
    /// The matrices that an operation really touches.
    llvm::SmallVector<MatrixAccess, 4> accessesOf(llvm::Instruction &operation) const;

    /// Whether an operation is one of a batch or on single elements. Those need their matrices whole and in their
    /// homes.
    bool isForeign(const llvm::Instruction &operation) const;
    bool isPinned(const llvm::Value *home) const { return pinned.contains(home); }

    /// The batches that leave their last run to the region of this operation, their reader.
    llvm::ArrayRef<const Batch *> batchesEndedBy(const llvm::Instruction &operation) const;

    bool isLiveAfter(llvm::Value *variable, const llvm::Instruction &operation) const;
    bool isLiveInto(llvm::Value *variable, const llvm::BasicBlock &block) const;

private:
    unsigned indexOf(llvm::Value *variable) const;
    void findLiveVariables(llvm::Function &function);

    const Aliasing &aliasing;
    llvm::DenseMap<const llvm::Instruction *, const Step *> steps;
    llvm::SmallPtrSet<const llvm::Instruction *, 16> ofBatches;
    llvm::SmallPtrSet<const llvm::Value *, 16> pinned;
    llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<const Batch *, 1>> ended;
    llvm::DenseMap<const llvm::Instruction *, llvm::BitVector> liveAfter;
    llvm::DenseMap<const llvm::BasicBlock *, llvm::BitVector> liveIn;
};

} // namespace weft::matrix
