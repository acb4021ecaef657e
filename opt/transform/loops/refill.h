// What `refill-lanes` needs to know of a `foreach`, and of the divergent loop inside it.
#pragma once

#include "opt/context.h"
#include "opt/ir/masks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace weft::transform::loops {

struct Refilling {
    llvm::Loop *gangs;
    llvm::Loop *inner;
    /// The position of the gang, and the test of its next value that keeps the `foreach` going.
    llvm::PHINode *counter;
    llvm::ICmpInst *goesOn;
    /// The blocks that come before the inner loop, with its preheader last.
    llvm::SmallVector<llvm::BasicBlock *> prologue;
    /// The inner loop's last branch, and the phi of the lanes that are still in it.
    ir::AnyBranch repeat;
    llvm::PHINode *lanes;
    /// The scalars in the inner loop that depend on its iteration or on the gang, and so must become vectors.
    llvm::SmallSetVector<llvm::Instruction *, 8> scalars;
    /// The local arrays that start before the inner loop, which writes them, and the prologue's stores to them.
    llvm::SmallSetVector<llvm::AllocaInst *, 2> outerArrays;
    struct Setting {
        llvm::Value *value;
        llvm::AllocaInst *array;
        std::int64_t offset;
    };
    llvm::SmallVector<Setting, 1> settings;
    /// The most iterations in a batch, and a test from before the `foreach` that so many share no memory.
    unsigned capacity = 0;
    llvm::Value *areApart = nullptr;
    /// The lanes whose idling for one iteration wastes as much as a refill costs.
    double idleForRefill = 0;
};

/// What `loop` reads from the loop around it, other than through the phis of its header.
llvm::SmallSetVector<llvm::Instruction *, 16> inputsOf(const llvm::Loop &loop);

/// Fails unless each lane of `inner` computes the same, whichever lane it is and whatever the others hold. Both loops
/// must be in simplified and LCSSA form.
std::optional<Refilling> planRefilling(llvm::Loop &gangs, llvm::Loop &inner, llvm::FunctionAnalysisManager &analyses);

/// Leaves the analyses out of date.
void emitRefilling(const Refilling &plan, llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

} // namespace weft::transform::loops
