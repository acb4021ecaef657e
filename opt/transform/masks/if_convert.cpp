// if-convert: runs a short masked block always, where a branch around it would often be mispredicted.
//
//     br any(m), then, join                       masked_store(p, v, m)
//     then: masked_store(p, v, m)          =>     x1 = blend(m, v, x)
//           x1 = blend(m, v, x)
//     join: phi [x1], [x]
//
// The block must be proved to do nothing under an empty mask.
//
// flatten-narrow-loops does the same to all the branches of a `foreach` over 8- or 16-bit data, which can then run
// several gangs at a time. That shares the cost of its arms.
#include "opt/analysis/cost.h"
#include "opt/analysis/empty_mask.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/loops/interleave.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cfloat>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BranchConverted, Remark, "a short varying branch runs without a test of its mask");

/// Budgets for compile time.
constexpr unsigned kMostBlocks = 24;
constexpr unsigned kMostOperands = 128;
/// An arm keeps its branch if that also skips this many times its budget in operands.
constexpr double kBudgetsOfOperands = 2;

/// A chain of blocks with one way in and one way out, which is what if-conversion leaves of the branches inside, if
/// it costs no more than `budget`.
SmallVector<BasicBlock *> straightArm(const AnyBranch &branch, double budget, const Costs &costs) {
    SmallVector<BasicBlock *> arm;
    double cost = 0;
    for (BasicBlock *block = branch.ifAny; block != branch.ifNone; block = block->getSingleSuccessor()) {
        if (!block || !block->getSinglePredecessor() || arm.size() == kMostBlocks)
            return {};
        for (const Instruction &instruction : *block) {
            cost += costs.ofSpeculating(instruction);
            if (cost > budget)
                return {};
        }
        arm.push_back(block);
    }
    return arm;
}

/// The cost of the values that only `arm` reads, which sink-values will move into it if its branch stays.
double costOfOwnOperands(ArrayRef<BasicBlock *> arm, const LoopInfo &loops, const Costs &costs) {
    SmallSetVector<Instruction *, 32> own;
    for (BasicBlock *block : arm)
        own.insert_range(make_pointer_range(*block));
    const auto isOwn = [&](User *user) { return own.contains(cast<Instruction>(user)); };
    double cost = 0;
    for (size_t next = 0; next < own.size() && own.size() < kMostOperands; ++next)
        for (Value *operand : own[next]->operand_values())
            if (auto *step = dyn_cast<Instruction>(operand);
                step && !isa<PHINode>(step) && !step->mayReadOrWriteMemory() && !step->hasNUsesOrMore(kMostOperands) &&
                loops.getLoopFor(step->getParent()) == loops.getLoopFor(arm.front()) && all_of(step->users(), isOwn) &&
                own.insert(step))
                cost += costs.of(*step).cost;
    return cost;
}

bool isNarrowAndBranches(const Loop *loop) {
    return loop->isInnermost() && loop->getNumBlocks() > 1 && loop->getLoopLatch() &&
           getBooleanLoopAttribute(loop, kForeachLoop) && loops::narrowestBits(*loop) <= 16;
}

/// Whether all the branches of `loop` could go, and its arms would cost little for each gang once it is widened.
bool isWorthFlattening(const Loop &loop, const DominatorTree &dominators, Ranges &ranges, const Costs &costs) {
    const double narrowShare = loops::narrowestBits(loop) / 32.0;
    double cost = 0;
    for (BasicBlock *block : loop.blocks()) {
        Instruction *exit = block->getTerminator();
        if (block != loop.getLoopLatch() && exit->getNumSuccessors() != 1 && (!matchAnyBranch(exit) || isBiased(*exit)))
            return false;
        // The store that merge-stores has made loses its test and its mask once the arms are gone.
        const bool isArm = !dominators.dominates(block, loop.getLoopLatch()) &&
                           !(block->size() == 2 && accessMask(&block->front()) && block->front().mayWriteToMemory());
        for (Instruction &step : *block) {
            Type *type = step.getType();
            if (type->isFPOrFPVectorTy() || (enablingMask(&step) && !accessMask(&step)))
                return false;
            if (!isArm || !(type->isVectorTy() || step.mayReadOrWriteMemory()) || isa<CastInst>(step))
                continue;
            const bool isInteger = type->isIntOrIntVectorTy() && !step.mayReadFromMemory();
            const bool fitsWords = isInteger && (ranges.fitsSigned(&step, 16) || ranges.fitsUnsigned(&step, 16));
            cost += costs.ofSpeculating(step) * (isInteger && type->getScalarSizeInBits() <= 16 ? narrowShare
                                                 : fitsWords                                    ? 0.5
                                                                                                : 1);
        }
    }
    return cost <= 2 * costs.model.branch;
}

/// Removes each branch whose arm is within the budget of its block.
bool convert(Function &function, FunctionAnalysisManager &analyses, const PassContext &context,
             function_ref<double(const BasicBlock *)> budgetOf) {
    // What is proved of subsets and loops still holds as branches go, since the blocks stay in their places.
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const SmallVector<BasicBlock *> blocks(post_order(&function));
    bool changed = false;
    for (BasicBlock *block : blocks) {
        const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator());
        if (!branch || isBiased(*branch->branch) || loops.isLoopHeader(branch->ifNone))
            continue;
        const SmallVector<BasicBlock *> arm = straightArm(*branch, budgetOf(block), Costs(context));
        if (arm.empty() || costOfOwnOperands(arm, loops, Costs(context)) > kBudgetsOfOperands * budgetOf(block) ||
            !doesNothingWhenEmpty(*branch, known, loops))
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

} // namespace

bool ifConvert(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    return convert(function, analyses, context, [&](const BasicBlock *) { return Costs(context).model.branch; });
}

bool hasNarrowBranches(Function &function, FunctionAnalysisManager &analyses) {
    return !function.hasOptSize() &&
           any_of(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder(), isNarrowAndBranches);
}

bool flattenNarrowLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallPtrSet<const BasicBlock *, 16> chosen;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        if (isNarrowAndBranches(loop) && isWorthFlattening(*loop, analyses.getResult<DominatorTreeAnalysis>(function),
                                                           get<Ranges>(function, analyses), Costs(context)))
            chosen.insert_range(loop->blocks());
    // Any finite cost will do, which leaves out only the stores that have no masked instruction.
    return !chosen.empty() && convert(function, analyses, context,
                                      [&](const BasicBlock *block) { return chosen.contains(block) ? DBL_MAX : -1; });
}

} // namespace weft::transform::masks
