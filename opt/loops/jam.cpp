// jam-loops: runs several turns of a loop side by side, so that their chains of dependent instructions overlap.
//
//     foreach (i) {                           for each two gangs i, j {
//         s = 0                                   s = 0; t = 0
//         for (k) s += a[k] * b[k][i]     =>      for (k) { s += a[k] * b[k][i]; t += a[k] * b[k][j] }
//         c[i] = s                                c[i] = s; c[j] = t
//     }                                       }, and then the original loop for what is left
//
// Each turn does the same arithmetic in the same order as before. An inner loop that lanes leave one by one runs until
// every copy has left it, where further turns are proved to do nothing under an empty mask.
#include "opt/loops/jam.h"

#include "opt/loops/passes.h"
#include "opt/loops/versioning.h"

#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopJammed, Remark, "{0} {1} of this loop run side by side{2}", unsigned, StringRef, StringRef);

constexpr size_t kMostInstructions = 600;
/// A loop this small is jammed even though a loop inside it will be too.
constexpr size_t kSmallNest = 100;

struct Candidate {
    JamPlan plan;
    unsigned copies;
    std::vector<OverlapCheck> checks;
    /// The number of instructions in the loop when the plan was made.
    size_t size;
};

std::optional<Candidate> consider(Loop &loop, const LoopAnalyses &analyses, const PassContext &context) {
    const size_t size = sizeOf(loop);
    if (getBooleanLoopAttribute(&loop, kRemainderLoop) || getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized") ||
        hasUnrollTransformation(&loop) != TM_Unspecified || size > kMostInstructions)
        return std::nullopt;
    std::optional<JamPlan> plan = planJam(loop, analyses);
    const unsigned copies = plan ? chooseCopies(*plan, analyses, context) : 1;
    if (copies == 1)
        return std::nullopt;
    std::optional<std::vector<OverlapCheck>> checks = findOverlapChecks(*plan, copies, analyses);
    if (!checks)
        return std::nullopt;

    const SCEVExpander expander(analyses.evolution, "jam");
    const auto canCompute = [&](const SCEV *value) {
        return expander.isSafeToExpandAt(value, loop.getLoopPreheader()->getTerminator());
    };
    if (!canCompute(analyses.evolution.getBackedgeTakenCount(&loop)) ||
        !all_of(*checks, [&](const OverlapCheck &check) { return all_of(check, canCompute); }))
        return std::nullopt;
    return Candidate{std::move(*plan), copies, std::move(*checks), size};
}

/// Whether `loop` is directly inside a loop of gangs that has been jammed, or inside its remainder.
bool isInJammedGangs(const Loop &loop) {
    const Loop *parent = loop.getParentLoop();
    return parent && getBooleanLoopAttribute(parent, kForeachLoop) &&
           (getBooleanLoopAttribute(parent, kJammedLoop) || getBooleanLoopAttribute(parent, kRemainderLoop));
}

/// Whether jamming `outer`, if that pays at all, is better than jamming the loop of `inner`, which is inside it.
bool isPreferred(const Loop &outer, const JamPlan &inner) {
    if (inner.loop->getParentLoop() != &outer)
        return false;
    // Gangs share the loads of the loop that they run.
    if (inner.loop->isInnermost())
        return getBooleanLoopAttribute(&outer, kForeachLoop);
    // Rows bring their tails along and leave no gangs over. The next round can still jam the gangs.
    return getBooleanLoopAttribute(inner.loop, kForeachLoop) && inner.merged.empty() && sizeOf(outer) <= kSmallNest;
}

/// Adds loops that do not contain each other. Returns whether `loop` has a part that is jammed or is to be.
bool choose(Loop &loop, const LoopAnalyses &analyses, const PassContext &context, std::vector<Candidate> &chosen) {
    if (loop.isInnermost() && isInJammedGangs(loop))
        return true;
    const size_t start = chosen.size();
    bool hasJammedInside = false;
    for (Loop *inner : loop)
        hasJammedInside |= choose(*inner, analyses, context, chosen);
    if (getBooleanLoopAttribute(&loop, kJammedLoop) ||
        (hasJammedInside && !(chosen.size() == start + 1 && isPreferred(loop, chosen.back().plan))))
        return true;
    std::optional<Candidate> candidate = consider(loop, analyses, context);
    if (!candidate)
        return hasJammedInside;
    chosen.erase(chosen.begin() + start, chosen.end());
    chosen.push_back(std::move(*candidate));
    return true;
}

JamSetUp setUp(const Candidate &candidate, ScalarEvolution &evolution) {
    const JamPlan &plan = candidate.plan;
    Instruction *place = plan.loop->getLoopPreheader()->getTerminator();
    SCEVExpander expander(evolution, "jam");
    IRBuilder<> builder(place);
    const auto compute = [&](const SCEV *value) { return expander.expandCodeFor(value, value->getType(), place); };

    // If the number of turns wraps to zero, the original loop runs them all.
    const SCEV *steps = evolution.getBackedgeTakenCount(plan.loop);
    JamSetUp setUp;
    setUp.copies = candidate.copies;
    setUp.turns = compute(evolution.getAddExpr(steps, evolution.getOne(steps->getType())));
    setUp.jammedTurns =
        builder.CreateAnd(setUp.turns, ConstantInt::getSigned(steps->getType(), -int(candidate.copies)));
    for (const OverlapCheck &check : candidate.checks) {
        Value *apart = builder.getFalse();
        // An address that the loop never uses may be poison.
        for (const SCEV *margin : check)
            apart = builder.CreateOr(builder.CreateFreeze(builder.CreateIsNotNeg(compute(margin))), apart);
        setUp.jammedTurns = builder.CreateSelect(apart, setUp.jammedTurns, Constant::getNullValue(steps->getType()));
    }

    for (BasicBlock *block : plan.blocks) {
        for (Instruction &access : *block) {
            Value *address = enablingMask(&access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
            if (!address || !address->getType()->isPointerTy() || !plan.perCopy.contains(address))
                continue;
            if (const SCEV *stride = strideOf(address, plan, evolution);
                stride && expander.isSafeToExpandAt(stride, place))
                setUp.strides[address] = compute(stride);
        }
    }
    return setUp;
}

bool jamOnce(Function &function, FunctionAnalysisManager &manager, const PassContext &context) {
    LoopInfo &loops = manager.getResult<LoopAnalysis>(function);
    if (loops.empty())
        return false;
    DominatorTree &dominators = manager.getResult<DominatorTreeAnalysis>(function);
    const KnownMasks known(function, dominators);
    const LoopAnalyses analyses{loops,
                                dominators,
                                manager.getResult<PostDominatorTreeAnalysis>(function),
                                manager.getResult<ScalarEvolutionAnalysis>(function),
                                manager.getResult<AAManager>(function),
                                known};
    std::vector<Candidate> chosen;
    for (Loop *loop : loops)
        choose(*loop, analyses, context, chosen);

    // The analyses are needed for every set-up, and are out of date after the first loop has been built.
    std::vector<JamSetUp> setUps;
    setUps.reserve(chosen.size());
    for (const Candidate &candidate : chosen)
        setUps.push_back(setUp(candidate, analyses.evolution));
    for (const auto &[candidate, values] : zip(chosen, setUps)) {
        const Loop &loop = *candidate.plan.loop;
        // A later loop that starts where this one ends may have given it a counter, which the plan knows nothing of.
        if (sizeOf(loop) != candidate.size)
            continue;
        if (context.settings.remarks)
            context.report(*loop.getLoopLatch()->getTerminator(), LoopJammed, candidate.copies,
                           getBooleanLoopAttribute(&loop, kForeachLoop) ? "gangs" : "turns",
                           candidate.checks.empty() ? "" : ", if a check finds that their memory does not overlap");
        emitJammedLoop(candidate.plan, values);
    }
    return !chosen.empty();
}

void canonicalise(Function &function, FunctionAnalysisManager &analyses) {
    analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
    analyses.invalidate(function, LCSSAPass().run(function, analyses));
}

} // namespace

bool jamLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize() || analyses.getResult<LoopAnalysis>(function).empty())
        return false;
    // The second round finds the loops inside the remainders of the first, and those whose plans went stale.
    for (unsigned round = 0; round < 2; ++round) {
        canonicalise(function, analyses);
        if (!jamOnce(function, analyses, context))
            break;
        analyses.invalidate(function, PreservedAnalyses::none());
    }
    return true;
}

} // namespace weft
