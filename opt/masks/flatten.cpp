// flatten-branches: runs a short masked block always, where a branch around it would often be mispredicted.
//
//     br any(m), then, join                       masked_store(p, v, m)
//     then: masked_store(p, v, m)          =>     x1 = blend(m, v, x)
//           x1 = blend(m, v, x)
//     join: phi [x1], [x]
//
// The block must be proved to do nothing under an empty mask.
#include "opt/masks/empty_mask.h"
#include "opt/masks/passes.h"
#include "opt/masks/timing.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchFlattened, Remark, "a short varying branch runs without a test of its mask");

/// About what the test and an occasional wrong guess cost, and less than a division does.
constexpr unsigned kMostSlots = 11;

/// A chain of blocks with one way in and one way out, which is what flattening leaves of the branches inside.
SmallVector<BasicBlock *> straightArm(const AnyBranch &branch, const Target &target) {
    SmallVector<BasicBlock *> arm;
    unsigned slots = 0;
    for (BasicBlock *block = branch.ifAny; block != branch.ifNone; block = block->getSingleSuccessor()) {
        if (!block || !block->getSinglePredecessor() || arm.size() > kMostSlots)
            return {};
        for (const Instruction &instruction : *block) {
            slots += timingOf(instruction, target).slots;
            if (slots > kMostSlots)
                return {};
        }
        arm.push_back(block);
    }
    return arm;
}

} // namespace

bool flattenBranches(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    // What is proved of subsets and loops still holds as branches go, since the blocks stay in their places.
    const KnownMasks known(function, analyses.getResult<DominatorTreeAnalysis>(function));
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const SmallVector<BasicBlock *> blocks(post_order(&function));
    bool changed = false;
    for (BasicBlock *block : blocks) {
        const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator());
        if (!branch || isLopsided(*branch->branch) || loops.isLoopHeader(branch->ifNone))
            continue;
        const SmallVector<BasicBlock *> arm = straightArm(*branch, context.target);
        if (arm.empty() || !doesNothingWhenEmpty(*branch, known, loops, [](const Instruction &) { return false; }))
            continue;
        if (context.settings.remarks)
            context.report(*branch->branch, BranchFlattened);
        for (BasicBlock *part : arm)
            for (Instruction &instruction : *part)
                instruction.dropUBImplyingAttrsAndMetadata();
        Value *test = branch->branch->getCondition();
        branch->ifNone->removePredecessor(block);
        ReplaceInstWithInst(branch->branch, BranchInst::Create(branch->ifAny));
        RecursivelyDeleteTriviallyDeadInstructions(test);
        changed = true;
    }
    return changed;
}

} // namespace weft
