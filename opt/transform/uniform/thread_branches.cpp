// thread-branches: joins branches that follow each other on one uniform condition, if they choose between gathers.
//
//     x = packed ? a[k] : b[k * s];  f(x);  y = packed ? a[k + 1] : ...
//  => if (packed) { x = a[k];  f(x);  y = a[k + 1]; } else { x = b[k * s];  f(x);  y = ... }
//
// Inlined accessors leave such code. In one block, the gathers can share their indices or become one. LLVM's jump
// threading copies only a handful of instructions, since it knows of no gain but the branch.
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchThreaded, Remark, "this branch is joined to the one before it, which has the same condition");

/// A budget for size: the instructions between the two branches.
constexpr unsigned kMostCopied = 40;

Value *conditionOf(const BasicBlock &block) {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    return branch && branch->isConditional() && !all_equal(successors(&block)) ? branch->getCondition() : nullptr;
}

bool hasGather(BasicBlock *block) {
    return any_of(*block, [](Instruction &instruction) {
        const std::optional<Access> access = Access::of(&instruction);
        return access && access->isIndexed();
    });
}

bool isCallWithEffects(const Instruction &instruction) {
    return isa<CallInst>(instruction) && instruction.mayHaveSideEffects() &&
           !isa<MemIntrinsic, LifetimeIntrinsic>(instruction);
}

/// The predecessors that `join` has where its condition is true, if it is known to be false at all the others.
SmallVector<BasicBlock *> predecessorsIfTrue(BasicBlock &join, const DominatorTree &dominators) {
    Value *condition = conditionOf(join);
    if (!condition || matchMaskTest(condition) || !join.hasNPredecessorsOrMore(2) || join.size() > kMostCopied ||
        none_of(successors(&join), hasGather) || any_of(join, isCallWithEffects))
        return {};
    BasicBlock *above = dominators.getNode(&join)->getIDom()->getBlock();
    const auto comesBy = [&](unsigned successor) {
        return [&, edge = BasicBlockEdge(above, above->getTerminator()->getSuccessor(successor))](BasicBlock *from) {
            return !dominators.dominates(&join, from) && dominators.dominates(edge, from);
        };
    };
    if (conditionOf(*above) != condition)
        return {};
    const auto ifTrue = filter_to_vector(to_vector(predecessors(&join)), comesBy(0));
    return ifTrue.size() + count_if(predecessors(&join), comesBy(1)) == pred_size(&join) ? ifTrue : decltype(ifTrue)();
}

/// Gives `ifTrue` a copy of `join`, and lets each version go straight to its own successor.
void thread(BasicBlock &join, ArrayRef<BasicBlock *> ifTrue, DomTreeUpdater &updater) {
    Instruction *branch = join.getTerminator();
    BasicBlock *taken = branch->getSuccessor(0);
    ValueToValueMapTy copies;
    BasicBlock *from = SplitBlockPredecessors(&join, ifTrue, "", &updater);
    BasicBlock *copy = DuplicateInstructionsInSplitBetween(&join, from, branch, copies, updater);
    copy->getTerminator()->setSuccessor(0, taken);
    join.removePredecessor(copy, /*KeepOneInputPHIs=*/true);
    taken->replacePhiUsesWith(&join, copy);
    ReplaceInstWithInst(branch, BranchInst::Create(branch->getSuccessor(1)));
    updater.applyUpdates({{DominatorTree::Insert, copy, taken},
                          {DominatorTree::Delete, copy, &join},
                          {DominatorTree::Delete, &join, taken}});
    for (Instruction &original : drop_end(join)) {
        if (!original.isUsedOutsideOfBlock(&join))
            continue;
        SSAUpdater values;
        values.Initialize(original.getType(), original.getName());
        values.AddAvailableValue(&join, &original);
        values.AddAvailableValue(copy, copies[&original]);
        for (Use &use : make_early_inc_range(original.uses()))
            if (isa<PHINode>(use.getUser()) || cast<Instruction>(use.getUser())->getParent() != &join)
                values.RewriteUse(use);
    }
}

} // namespace

bool threadBranches(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize() || indexedAccessesOf(function).size() < 2)
        return false;
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
    bool changed = false;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
        const SmallVector<BasicBlock *> ifTrue = predecessorsIfTrue(*block, dominators);
        if (ifTrue.empty())
            continue;
        context.remark(*block->getTerminator(), BranchThreaded);
        thread(*block, ifTrue, updater);
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::uniform
