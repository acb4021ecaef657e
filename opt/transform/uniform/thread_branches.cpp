// thread-branches: joins branches that follow each other on one uniform condition, if they choose between gathers
// or divisions.
//
//     x = packed ? a[k] : b[k * s];  f(x);  y = packed ? a[k + 1] : ...
//  => if (packed) { x = a[k];  f(x);  y = a[k + 1]; } else { x = b[k * s];  f(x);  y = ... }
//
// Inlined accessors leave such code. In one block, the gathers can share their indices or become one, and divisions
// their reciprocal. LLVM's jump threading copies only a handful of instructions, since it knows of no gain but the
// branch.
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <deque>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchThreaded, Remark, "this branch is joined to the one before it, which has the same condition");

/// Budgets for size: the instructions between the two branches, and the successors of each.
constexpr unsigned kMostCopied = 40;
constexpr unsigned kMostWays = 6;

/// Whether both are branches or switches on one value, whose successors are chosen alike and all differ.
bool chooseAlike(const Instruction &first, const Instruction &second) {
    const auto isPlain = [](const Instruction &exit) {
        const SmallPtrSet<const BasicBlock *, 8> targets(from_range, successors(&exit));
        return isa<BranchInst, SwitchInst>(exit) && targets.size() == exit.getNumSuccessors() && targets.size() > 1 &&
               targets.size() <= kMostWays;
    };
    if (first.getOpcode() != second.getOpcode() || first.getNumSuccessors() != second.getNumSuccessors() ||
        !isPlain(first) || !isPlain(second) || first.getOperand(0) != second.getOperand(0))
        return false;
    return isa<BranchInst>(first) ||
           all_of(zip(cast<SwitchInst>(first).cases(), cast<SwitchInst>(second).cases()), [](const auto &cases) {
               return std::get<0>(cases).getCaseValue() == std::get<1>(cases).getCaseValue();
           });
}

bool mayShareWork(Instruction &instruction) {
    const std::optional<Access> access = Access::of(&instruction);
    return access ? access->isIndexed()
                  : instruction.isIntDivRem() && instruction.getType()->isVectorTy() &&
                        !isa<Constant>(instruction.getOperand(1));
}

bool isCallWithEffects(const Instruction &instruction) {
    return isa<CallInst>(instruction) && instruction.mayHaveSideEffects() &&
           !isa<MemIntrinsic, LifetimeIntrinsic>(instruction);
}

using Ways = SmallVector<SmallVector<BasicBlock *>, 2>;

/// For each successor of `join`, the predecessors from which it goes there. Empty unless that is known of them all.
Ways findWays(BasicBlock &join, const DominatorTree &dominators) {
    if (!join.hasNPredecessorsOrMore(2) || join.size() > kMostCopied)
        return {};
    BasicBlock *above = dominators.getNode(&join)->getIDom()->getBlock();
    if (!chooseAlike(*above->getTerminator(), *join.getTerminator()) ||
        matchMaskTest(join.getTerminator()->getOperand(0)) || any_of(join, isCallWithEffects) ||
        none_of(successors(&join), [](BasicBlock *arm) { return any_of(*arm, mayShareWork); }))
        return {};
    Ways ways;
    size_t known = 0;
    for (BasicBlock *arm : successors(above)) {
        ways.push_back(filter_to_vector(to_vector(predecessors(&join)), [&](BasicBlock *from) {
            return !dominators.dominates(&join, from) && dominators.dominates(BasicBlockEdge(above, arm), from);
        }));
        known += ways.back().size();
    }
    return known == pred_size(&join) && none_of(ways, [](const auto &way) { return way.empty(); }) ? ways : Ways();
}

/// Gives each way but the last a copy of `join`, and lets each version go straight to its own successor.
void thread(BasicBlock &join, const Ways &ways, DomTreeUpdater &updater) {
    Instruction *branch = join.getTerminator();
    std::deque<std::pair<BasicBlock *, ValueToValueMapTy>> versions;
    SmallVector<DominatorTree::UpdateType> removed;
    for (const auto &[number, way] : enumerate(drop_end(ways))) {
        BasicBlock *taken = branch->getSuccessor(number);
        auto &[copy, copies] = versions.emplace_back();
        BasicBlock *from = SplitBlockPredecessors(&join, way, "", &updater);
        copy = DuplicateInstructionsInSplitBetween(&join, from, branch, copies, updater);
        copy->getTerminator()->setSuccessor(0, taken);
        join.removePredecessor(copy, /*KeepOneInputPHIs=*/true);
        taken->replacePhiUsesWith(&join, copy);
        updater.applyUpdates({{DominatorTree::Insert, copy, taken}, {DominatorTree::Delete, copy, &join}});
        removed.emplace_back(DominatorTree::Delete, &join, taken);
    }
    ReplaceInstWithInst(branch, BranchInst::Create(branch->getSuccessor(ways.size() - 1)));
    updater.applyUpdates(removed);
    for (Instruction &original : drop_end(join)) {
        if (!original.isUsedOutsideOfBlock(&join))
            continue;
        SSAUpdater values;
        values.Initialize(original.getType(), original.getName());
        values.AddAvailableValue(&join, &original);
        for (auto &[copy, copies] : versions)
            values.AddAvailableValue(copy, copies[&original]);
        for (Use &use : make_early_inc_range(original.uses()))
            if (isa<PHINode>(use.getUser()) || cast<Instruction>(use.getUser())->getParent() != &join)
                values.RewriteUse(use);
    }
}

} // namespace

bool threadBranches(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize() || count_if(instructions(function), mayShareWork) < 2)
        return false;
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
    bool changed = false;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
        const Ways ways = findWays(*block, dominators);
        if (ways.empty())
            continue;
        context.remark(*block->getTerminator(), BranchThreaded);
        thread(*block, ways, updater);
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::uniform
