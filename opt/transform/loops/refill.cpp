// refill-lanes: hands the lanes that have left a long divergent loop the next iterations of the `foreach` around it.
//
//     foreach (i) {                       for each batch of gangs {
//         s = start(i)                        for each gang: queue start(i)
//         while (busy(s))        =>           while a lane is busy: s = step(s); refill idle lanes from the queue
//             s = step(s)                     for each gang: finish(i, its s)
//         finish(i, s)                    }
//     }
//
// Only the inner loop changes its lanes and its order. Refilling has a cost, and neighbours that finish together often
// take the same branches too. So gangs run the loop as it was, until a count of their idle lanes calls for a batch.
#include "opt/transform/loops/refill.h"
#include "opt/analysis/cost.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/vectors.h"
#include "opt/transform/loops/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(LanesRefilled, Remark, "lanes that leave this loop early take up later iterations of the foreach");

/// Budgets: for the stack, the values that are queued for each iteration; for size, the instructions that are copied.
constexpr unsigned kMostQueues = 32;
constexpr unsigned kMostCopied = 1500;
/// An iteration must cost this many refills.
constexpr double kLeastIteration = 3;

double costOfIteration(const Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution, const Costs &costs) {
    double cost = 0;
    for (const BasicBlock *block : loop.blocks())
        if (loops.getLoopFor(block) == &loop)
            for (const Instruction &step : *block)
                cost += costs.of(step).cost;
    for (const Loop *inner : loop)
        cost +=
            costOfIteration(*inner, loops, evolution, costs) * std::max(evolution.getSmallConstantTripCount(inner), 1U);
    return cost;
}

double costOfRefill(const Loop &loop, const Costs &costs) {
    const size_t states = range_size(loop.getHeader()->phis());
    const size_t queues = states + inputsOf(loop).size();
    if (queues > kMostQueues)
        return HUGE_VAL;
    return costs.model.misprediction * costs.model.slotsPerCycle + queues * (costs.of(Builtin::PackedLoad).cost + 1) +
           states * costs.model.branch;
}

/// A loop's test whether to go on: that a mask has a lane on, perhaps with a uniform condition, as for a greatest
/// count.
struct Repetition {
    BranchInst *branch;
    Value *mask;
    Value *condition = nullptr;
};

std::optional<Repetition> repetitionOf(const Loop &loop) {
    auto *branch = loop.getLoopLatch() ? dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator()) : nullptr;
    if (!branch || !branch->isConditional())
        return std::nullopt;
    if (const std::optional<AnyBranch> plain = matchAnyBranch(branch))
        return Repetition{branch, plain->mask};
    std::array<Value *, 2> parts{};
    if (branch->getSuccessor(0) != loop.getHeader() ||
        !match(branch->getCondition(), m_LogicalAnd(m_Value(parts[0]), m_Value(parts[1]))))
        return std::nullopt;
    for (const unsigned side : {0, 1})
        if (const std::optional<MaskTest> test = matchMaskTest(parts[side]); test && !test->lanes && test->negated)
            return Repetition{branch, test->mask, parts[1 - side]};
    return std::nullopt;
}

/// Plans with the uniform condition as part of the mask, so that each lane can meet it in its own time.
std::optional<Refilling> planWithCondition(Loop &inner, const Repetition &repetition,
                                           FunctionAnalysisManager &analyses) {
    Function &function = *inner.getHeader()->getParent();
    const auto forgetValues = [&] {
        analyses.invalidate(function, PreservedAnalyses().preserve<LoopAnalysis>().preserve<DominatorTreeAnalysis>());
    };
    forgetValues();
    if (!repetition.condition)
        return planRefilling(*inner.getParentLoop(), inner, analyses);
    IRBuilder<> builder(repetition.branch);
    Value *holds = builder.CreateVectorSplat(lanesOf(repetition.mask), repetition.condition);
    Value *mask = builder.CreateLogicalAnd(repetition.mask, holds);
    const auto isCarried = [&](const Use &use) {
        return isa<PHINode>(use.getUser()) && cast<PHINode>(use.getUser())->getParent() == inner.getHeader();
    };
    const auto retest = [&](Value *test) {
        Value *old = repetition.branch->getCondition();
        repetition.branch->setCondition(test);
        RecursivelyDeleteTriviallyDeadInstructions(old);
    };
    repetition.mask->replaceUsesWithIf(mask, isCarried);
    retest(createAnyTest(builder, mask));
    std::optional<Refilling> plan = planRefilling(*inner.getParentLoop(), inner, analyses);
    if (!plan) {
        mask->replaceUsesWithIf(repetition.mask, isCarried);
        retest(builder.CreateLogicalAnd(createAnyTest(builder, repetition.mask), repetition.condition));
    }
    forgetValues();
    return plan;
}

/// Leaves fewer values to be queued: the results of `inner` that it does not change, and the inputs that all gangs
/// share.
void hoistInvariants(Loop &inner) {
    bool hasMoved = false;
    for (Instruction *result : findDefsUsedOutsideOfLoop(&inner))
        inner.makeLoopInvariant(result, hasMoved);
    if (BasicBlock *after = inner.getUniqueExitBlock())
        for (PHINode &result : make_early_inc_range(after->phis()))
            if (Value *same = result.hasConstantValue(); same && inner.isLoopInvariant(same)) {
                result.replaceAllUsesWith(same);
                result.eraseFromParent();
            }
    for (Instruction *input : inputsOf(inner))
        inner.getParentLoop()->makeLoopInvariant(input, hasMoved);
}

/// Plans the first loop in `function` that is worth refilling and whose header and that of its `foreach` are not among
/// those `tried`.
std::optional<Refilling> findNext(Function &function, SmallPtrSetImpl<BasicBlock *> &tried,
                                  FunctionAnalysisManager &analyses, const Costs &costs) {
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    for (Loop *inner : loops.getLoopsInPreorder()) {
        Loop *gangs = inner->getParentLoop();
        if (!gangs || !getBooleanLoopAttribute(gangs, kForeachLoop) || !repetitionOf(*inner) ||
            tried.contains(gangs->getHeader()) || tried.contains(inner->getHeader()) || sizeOf(*gangs) > kMostCopied)
            continue;
        const double refills =
            costOfIteration(*inner, loops, analyses.getResult<ScalarEvolutionAnalysis>(function), costs) /
            costOfRefill(*inner, costs);
        if (refills < kLeastIteration)
            continue;
        tried.insert(inner->getHeader());
        DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        simplifyLoop(gangs, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
        hoistInvariants(*inner);
        prepareForVersioning(*gangs, loops, dominators);
        const std::optional<Repetition> repetition = repetitionOf(*inner);
        if (std::optional<Refilling> plan =
                repetition ? planWithCondition(*inner, *repetition, analyses) : std::nullopt) {
            tried.insert(gangs->getHeader());
            plan->idleForRefill = lanesOf(plan->lanes) / refills;
            return plan;
        }
    }
    return std::nullopt;
}

} // namespace

bool refillLanes(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    SmallPtrSet<BasicBlock *, 4> tried;
    while (const std::optional<Refilling> plan = findNext(function, tried, analyses, Costs(context))) {
        context.remark(*plan->repeat.branch, LanesRefilled);
        emitRefilling(*plan, analyses.getResult<LoopAnalysis>(function),
                      analyses.getResult<DominatorTreeAnalysis>(function));
        analyses.invalidate(function, PreservedAnalyses::none());
    }
    return !tried.empty();
}

} // namespace weft::transform::loops
