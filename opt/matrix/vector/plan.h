// Decides which products can wait, and where each finds its operands.
//
//     fill(c, 0)                              batch = []
//     for (...) {                             for (...) {
//         load(a, p); load(b, q);      =>         if (batch is full) run(c, batch)
//         mad(c, a, b)                            batch += {p, q}
//     }                                       }
//                                             run(c, batch)
//
// A product may wait until its loop ends if nothing else in the loop touches the sum. An operand may be read where its
// load found it if nothing writes there from the load to the product. If the rest of the loop may write there, the
// batch takes a copy. The last run may be left to the kernel that uses the sum. The loop itself is not copied or
// reshaped, so it may hold any control flow.
#pragma once

#include "opt/matrix/ir/aliasing.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::matrix {

/// Where a product finds an operand.
struct OperandSource {
    /// The load whose block is the operand, or null for the operand's home.
    llvm::CallInst *load = nullptr;
    /// Whether that memory stays the same until the batch has run.
    bool isLasting = true;
    /// Whether element-wise work in the same loop gives the operand its value.
    bool isComputed = false;
};

struct Step {
    llvm::CallInst *mad = nullptr;
    OperandSource left;
    OperandSource right;

    const OperandSource &sourceOf(Operand which) const { return which == Operand::Left ? left : right; }
};

/// Products of one shape that are added to one sum together.
struct Batch {
    llvm::SmallVector<Step, 1> steps;
    bool usesTiles = false;
    /// The batch starts before `start`, and has run on entry to any of `ends`.
    llvm::Instruction *start = nullptr;
    llvm::SmallVector<llvm::BasicBlock *, 1> ends;
    /// Null, or the start of a loop around the batch in which nothing writes where its right operands are read in
    /// place.
    llvm::Instruction *steadyFrom = nullptr;
    /// An unchecked fill of the sum that only this batch reads, or null.
    llvm::CallInst *fill = nullptr;
    /// A store that is the sum's only other reader, or null. The batch can end there instead, and write straight to
    /// that block.
    llvm::CallInst *store = nullptr;
    /// Whether it must first find out, at run time, that the block is apart from its operands.
    bool storeMayOverlap = false;
    /// Otherwise, the first instruction to touch the sum after the batch, if the operands are sure to last until then.
    llvm::Instruction *reader = nullptr;

    llvm::CallInst &firstMad() const { return *steps.front().mad; }
    /// Where its operands are read in place.
    llvm::SmallVector<Memory, 2> operandMemory() const;
};

struct ProductPlan {
    std::vector<Batch> batches;
    /// The products that run at once.
    llvm::MapVector<llvm::CallInst *, Step> immediate;
};

/// Gives the loops around the products a single way in and exits of their own.
void prepareLoops(llvm::ArrayRef<llvm::CallInst *> mads, llvm::DominatorTree &dominators, llvm::LoopInfo &loops);

ProductPlan planProducts(llvm::ArrayRef<llvm::CallInst *> mads, Aliasing &aliasing, llvm::DominatorTree &dominators,
                         llvm::LoopInfo &loops, llvm::function_ref<bool(const Step &)> gainsByWaiting);

} // namespace weft::matrix
