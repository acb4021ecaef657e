// hoist-branches: moves before a loop a branch that the loop does not change, with the arms that only compute values.
//
//     for (...) { r = reduce(t); if (huge(t)) r = exactly(t); y = x[i] * sine(r) }
//  => r = reduce(t); if (huge(t)) r = exactly(t); for (...) y = x[i] * sine(r)
//
// The maths functions have such branches for rare arguments. LICM moves no phi, and so nothing that follows from one.
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchHoisted, Remark, "this gives the same in every iteration, and is computed before the loop");

/// Budgets for compile time: the blocks of one branch, and the branches of a function.
constexpr unsigned kMostBlocks = 16;
constexpr unsigned kMostBranches = 32;

struct Region {
    BranchInst *branch;
    BasicBlock *join;
    SmallSetVector<BasicBlock *, 4> arms;
};

class Hoister {
public:
    Hoister(Loop &loop, Function &function, FunctionAnalysisManager &analyses)
        : loop(loop), function(function), analyses(analyses) {}

    std::optional<Region> find() {
        LoopBlocksRPO order(&loop);
        order.perform(&analyses.getResult<LoopAnalysis>(function));
        for (BasicBlock *block : order) {
            auto *branch = dyn_cast<BranchInst>(block->getTerminator());
            if (!branch || !branch->isConditional() || !isOwn(block) || !isFixed(branch->getCondition()))
                continue;
            const DomTreeNode *after =
                analyses.getResult<PostDominatorTreeAnalysis>(function).getNode(block)->getIDom();
            Region region{branch, after ? after->getBlock() : nullptr};
            if (isOwn(region.join) && region.join != loop.getHeader() && !region.join->phis().empty() &&
                findArms(region) && onlyComputes(region))
                return region;
        }
        return std::nullopt;
    }

    void hoist(const Region &region) {
        BasicBlock *head = region.branch->getParent();
        BasicBlock *before = loop.getLoopPreheader();
        Instruction *end = before->getTerminator();
        forEachInput(region, [&](Value *input) { moveBefore(input, *end); });
        // The loop might not have got to the branch, whose condition may then be poison.
        region.branch->setCondition(new FreezeInst(region.branch->getCondition(), "", end->getIterator()));

        BasicBlock *join = before->splitBasicBlock(end, "hoisted");
        before->getTerminator()->eraseFromParent();
        region.branch->moveBefore(*before, before->end());
        BranchInst::Create(region.join, head);
        region.branch->replaceSuccessorWith(region.join, join);
        for (BasicBlock *arm : region.arms) {
            for (Instruction &step : *arm)
                step.dropUBImplyingAttrsAndMetadata();
            arm->moveBefore(join);
            arm->getTerminator()->replaceSuccessorWith(region.join, join);
            arm->replacePhiUsesWith(head, before);
        }
        for (PHINode &phi : make_early_inc_range(region.join->phis())) {
            phi.replaceIncomingBlockWith(head, before);
            phi.moveBefore(join->begin());
        }
    }

private:
    bool isOwn(const BasicBlock *block) const {
        return analyses.getResult<LoopAnalysis>(function).getLoopFor(block) == &loop;
    }

    /// Whether `value` can be computed before the loop.
    bool isFixed(Value *value) {
        if (loop.isLoopInvariant(value))
            return true;
        auto *step = cast<Instruction>(value);
        if (const auto [known, isNew] = fixed.try_emplace(step, false); !isNew)
            return known->second;
        const bool result = !isa<PHINode>(step) && !step->mayReadFromMemory() && isSafeToSpeculativelyExecute(step) &&
                            all_of(step->operand_values(), [&](Value *operand) { return isFixed(operand); });
        return fixed[step] = result;
    }

    void moveBefore(Value *value, Instruction &end) {
        if (loop.isLoopInvariant(value))
            return;
        auto *step = cast<Instruction>(value);
        for (Value *operand : step->operand_values())
            moveBefore(operand, end);
        step->dropUBImplyingAttrsAndMetadata();
        step->moveBefore(end.getIterator());
    }

    /// Fails unless the arms and the join can be entered only through the branch.
    bool findArms(Region &region) const {
        BasicBlock *head = region.branch->getParent();
        const auto addSuccessors = [&](BasicBlock *block) {
            region.arms.insert_range(
                make_filter_range(successors(block), [&](BasicBlock *next) { return next != region.join; }));
        };
        addSuccessors(head);
        for (size_t next = 0; next < region.arms.size();) {
            BasicBlock *arm = region.arms[next++];
            if (next > kMostBlocks || !isOwn(arm) || arm == loop.getHeader() || arm == head)
                return false;
            addSuccessors(arm);
        }
        const auto hasNoOtherEntry = [&](BasicBlock *block) {
            return all_of(predecessors(block),
                          [&](BasicBlock *from) { return from == head || region.arms.contains(from); });
        };
        return all_of(region.arms, hasNoOtherEntry) && hasNoOtherEntry(region.join);
    }

    /// Visits what `region` reads from outside itself.
    static void forEachInput(const Region &region, function_ref<void(Value *)> visit) {
        const auto visitOperands = [&](Instruction &step) {
            for (Value *operand : step.operand_values())
                if (auto *input = dyn_cast<Instruction>(operand); input && !region.arms.contains(input->getParent()))
                    visit(input);
        };
        visitOperands(*region.branch);
        for (BasicBlock *arm : region.arms)
            for_each(*arm, visitOperands);
        for_each(region.join->phis(), visitOperands);
    }

    bool onlyComputes(const Region &region) {
        const bool isAlwaysRun = runsInEachIteration(*region.branch->getParent(), loop,
                                                     analyses.getResult<DominatorTreeAnalysis>(function)) &&
                                 !holdsAny(loop, std::not_fn(&Instruction::willReturn));
        const auto canMove = [&](const Instruction &step) {
            if (step.mayReadOrWriteMemory() || step.mayHaveSideEffects() || isa<AllocaInst>(step))
                return false;
            return isAlwaysRun || isa<PHINode>(step) || isSafeToSpeculativelyExecute(&step) ||
                   (isa<BranchInst>(step) && step.getNumSuccessors() == 1);
        };
        bool isMovable = all_of(region.arms, [&](const BasicBlock *arm) { return all_of(*arm, canMove); });
        forEachInput(region, [&](Value *input) { isMovable = isMovable && isFixed(input); });
        return isMovable;
    }

    Loop &loop;
    Function &function;
    FunctionAnalysisManager &analyses;
    DenseMap<Instruction *, bool> fixed;
};

bool hoistOne(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Loop *, 4> outerFirst = analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder();
    for (Loop *loop : reverse(outerFirst)) {
        Hoister hoister(*loop, function, analyses);
        if (const std::optional<Region> region = loop->getLoopPreheader() ? hoister.find() : std::nullopt) {
            context.remark(*region->branch, BranchHoisted);
            hoister.hoist(*region);
            analyses.invalidate(function, PreservedAnalyses::none());
            return true;
        }
    }
    return false;
}

} // namespace

bool hoistBranches(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    unsigned count = 0;
    while (count < kMostBranches && hoistOne(function, analyses, context))
        ++count;
    return count != 0;
}

} // namespace weft::transform::loops
