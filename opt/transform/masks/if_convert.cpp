// if-convert: runs a short masked block always, where a branch around it would often be mispredicted.
//
//     br any(m), then, join                       masked_store(p, v, m)
//     then: masked_store(p, v, m)          =>     x1 = blend(m, v, x)
//           x1 = blend(m, v, x)
//     join: phi [x1], [x]
//
// The block must be proved to do nothing under an empty mask.
#include "opt/analysis/cost.h"
#include "opt/analysis/empty_mask.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchConverted, Remark, "a short varying branch runs without a test of its mask");

/// A budget for compile time.
constexpr unsigned kMostBlocks = 12;

/// A chain of blocks with one way in and one way out, which is what if-conversion leaves of the branches inside, if
/// it costs less than the branch around it.
SmallVector<BasicBlock *> straightArm(const AnyBranch &branch, const Costs &costs) {
    SmallVector<BasicBlock *> arm;
    double cost = 0;
    for (BasicBlock *block = branch.ifAny; block != branch.ifNone; block = block->getSingleSuccessor()) {
        if (!block || !block->getSinglePredecessor() || arm.size() == kMostBlocks)
            return {};
        for (const Instruction &instruction : *block) {
            cost += costs.ofSpeculating(instruction);
            if (cost > costs.model.branch)
                return {};
        }
        arm.push_back(block);
    }
    return arm;
}

} // namespace

bool ifConvert(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    // What is proved of subsets and loops still holds as branches go, since the blocks stay in their places.
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const SmallVector<BasicBlock *> blocks(post_order(&function));
    bool changed = false;
    for (BasicBlock *block : blocks) {
        const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator());
        if (!branch || isBiased(*branch->branch) || loops.isLoopHeader(branch->ifNone))
            continue;
        const SmallVector<BasicBlock *> arm = straightArm(*branch, Costs(context));
        if (arm.empty() || !doesNothingWhenEmpty(*branch, known, loops))
            continue;
        context.remark(*branch->branch, BranchConverted);
        for (BasicBlock *part : arm) {
            for (Instruction &instruction : *part) {
                instruction.dropUBImplyingAttrsAndMetadata();
                if (const std::optional<Access> access = Access::of(&instruction); access && access->isStore())
                    access->markOftenEmpty();
            }
        }
        Value *test = branch->branch->getCondition();
        branch->ifNone->removePredecessor(block);
        ReplaceInstWithInst(branch->branch, BranchInst::Create(branch->ifAny));
        RecursivelyDeleteTriviallyDeadInstructions(test);
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::masks
