// interleave-loops: runs several iterations of a loop side by side, so that their chains of dependent instructions
// overlap.
//
//     foreach (i) {                           for each two gangs i, j {
//         s = 0                                   s = 0; t = 0
//         for (k) s += a[k] * b[k][i]     =>      for (k) { s += a[k] * b[k][i]; t += a[k] * b[k][j] }
//         c[i] = s                                c[i] = s; c[j] = t
//     }                                       }, and then the original loop for what is left
//
// Each iteration does the same arithmetic in the same order as before. An inner loop that lanes leave one by one runs
// until every copy has left it, where further iterations are proved to do nothing under an empty mask.
//
// widen-gangs does the same for a straight-line `foreach` over 8- or 16-bit data, with one instruction for all the
// gangs, so that its loads and stores fill whole registers. It comes before the accesses are planned.
#include "opt/transform/loops/interleave.h"

#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/emitter.h"
#include "opt/transform/loops/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopInterleaved, Remark, "{0} {1} of this loop run side by side{2}", unsigned, StringRef, StringRef);

WEFT_DIAGNOSTIC(WidenedGangs, Remark, "loop over narrow elements runs {0} gangs at a time", unsigned);

constexpr size_t kMostInstructions = 1500;
/// A loop this small is interleaved even though a loop inside it will be too.
constexpr size_t kSmallNest = 100;
/// An outer loop takes more code than the loops inside it.
constexpr double kLeastGainOverInner = 1.15;

struct Candidate {
    Interleaving plan;
    unsigned copies;
    double gain;
    std::vector<OverlapCheck> checks;
    /// The number of instructions in the loop when the plan was made.
    size_t size;
};

std::optional<Candidate> consider(Loop &loop, Form form, const LoopAnalyses &analyses, const PassContext &context) {
    const size_t size = sizeOf(loop);
    if (getBooleanLoopAttribute(&loop, kRemainderLoop) || getBooleanLoopAttribute(&loop, kInterleavedLoop) ||
        getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized") || hasUnrollTransformation(&loop) != TM_Unspecified ||
        size > kMostInstructions)
        return std::nullopt;
    std::optional<Interleaving> plan = planInterleaving(loop, analyses);
    if (plan && form == Form::Wide)
        plan->packedSums = findPackedSums(*plan, analyses.ranges);
    const auto [copies, gain] = plan ? chooseFactor(*plan, form, analyses, context) : Factor();
    if (copies == 1)
        return std::nullopt;
    std::optional<std::vector<OverlapCheck>> checks = analyses.dependences.checksAcross(
        loop, copies, plan->privates.getArrayRef(), analyses.evolution, analyses.dominators);
    if (!checks)
        return std::nullopt;

    const SCEVExpander expander(analyses.evolution, "interleave");
    const auto canCompute = [&](const SCEV *value) {
        return expander.isSafeToExpandAt(value, loop.getLoopPreheader()->getTerminator());
    };
    if (!canCompute(analyses.evolution.getBackedgeTakenCount(&loop)) ||
        !all_of(*checks, [&](const OverlapCheck &check) { return all_of(check, canCompute); }))
        return std::nullopt;
    return Candidate{std::move(*plan), copies, gain, std::move(*checks), size};
}

/// Whether `loop` is directly inside a loop of gangs that has been interleaved, or inside its remainder.
bool isInInterleavedGangs(const Loop &loop) {
    const Loop *parent = loop.getParentLoop();
    return parent && getBooleanLoopAttribute(parent, kForeachLoop) &&
           (getBooleanLoopAttribute(parent, kInterleavedLoop) || getBooleanLoopAttribute(parent, kRemainderLoop));
}

/// Whether interleaving `outer`, if that pays at all, is better than interleaving the loop of `inner`, which is inside
/// it, for a reason that the time model does not see.
bool isPreferred(const Loop &outer, const Interleaving &inner) {
    if (inner.loop->getParentLoop() != &outer)
        return false;
    // Gangs share the loads of the loop that they run.
    if (inner.loop->isInnermost())
        return getBooleanLoopAttribute(&outer, kForeachLoop);
    // Interleaving the rows around a `foreach` gives its tail copies too, and leaves no gangs over at the end of each
    // row.
    // The next round can still interleave the gangs.
    return getBooleanLoopAttribute(inner.loop, kForeachLoop) && inner.merged.empty() && sizeOf(outer) <= kSmallNest;
}

/// Adds loops that do not contain each other. Returns whether `loop` has a part that is interleaved or is to be.
bool choose(Loop &loop, const LoopAnalyses &analyses, const PassContext &context, std::vector<Candidate> &chosen) {
    if (loop.isInnermost() && isInInterleavedGangs(loop))
        return true;
    const size_t start = chosen.size();
    bool hasInterleavedInside = false;
    for (Loop *inner : loop)
        hasInterleavedInside |= choose(*inner, analyses, context, chosen);
    if (getBooleanLoopAttribute(&loop, kInterleavedLoop) || (hasInterleavedInside && chosen.size() == start))
        return true;
    std::optional<Candidate> candidate = consider(loop, Form::Copies, analyses, context);
    const ArrayRef<Candidate> inside = ArrayRef(chosen).drop_front(start);
    const auto gainsLess = [&](const Candidate &inner) { return inner.gain * kLeastGainOverInner < candidate->gain; };
    if (!candidate || !(all_of(inside, gainsLess) || (inside.size() == 1 && isPreferred(loop, inside.front().plan))))
        return hasInterleavedInside;
    chosen.erase(chosen.begin() + start, chosen.end());
    chosen.push_back(std::move(*candidate));
    return true;
}

SetUp setUp(const Candidate &candidate, ScalarEvolution &evolution) {
    const Interleaving &plan = candidate.plan;
    Instruction *place = plan.loop->getLoopPreheader()->getTerminator();
    SCEVExpander expander(evolution, "interleave");
    IRBuilder<> builder(place);
    const auto compute = [&](const SCEV *value) { return expander.expandCodeFor(value, value->getType(), place); };

    // If the number of iterations wraps to zero, the original loop runs them all.
    const SCEV *steps = evolution.getBackedgeTakenCount(plan.loop);
    SetUp setUp;
    setUp.copies = candidate.copies;
    setUp.iterations = compute(evolution.getAddExpr(steps, evolution.getOne(steps->getType())));
    setUp.interleavedIterations =
        builder.CreateAnd(setUp.iterations, ConstantInt::getSigned(steps->getType(), -int(candidate.copies)));
    for (const OverlapCheck &check : candidate.checks)
        setUp.checks.push_back(map_to_vector(check, compute));
    for (BasicBlock *block : plan.blocks) {
        for (Instruction &access : *block) {
            Value *address = pointerOf(access);
            if (!address || !plan.perCopy.contains(address))
                continue;
            if (const SCEV *stride = strideOf(address, plan, evolution);
                stride && expander.isSafeToExpandAt(stride, place))
                setUp.strides[address] = compute(stride);
        }
    }
    return setUp;
}

bool interleaveOnce(Function &function, Form form, FunctionAnalysisManager &manager, const PassContext &context) {
    LoopInfo &loops = manager.getResult<LoopAnalysis>(function);
    if (loops.empty())
        return false;
    DominatorTree &dominators = manager.getResult<DominatorTreeAnalysis>(function);
    const LoopAnalyses analyses{loops,
                                dominators,
                                manager.getResult<PostDominatorTreeAnalysis>(function),
                                manager.getResult<ScalarEvolutionAnalysis>(function),
                                get<Dependences>(function, manager),
                                get<KnownMasks>(function, manager),
                                get<Ranges>(function, manager)};
    std::vector<Candidate> chosen;
    if (form == Form::Copies) {
        for (Loop *loop : loops)
            choose(*loop, analyses, context, chosen);
    } else {
        for (Loop *loop : loops.getLoopsInPreorder())
            if (std::optional<Candidate> candidate =
                    isNarrowForeach(loop) ? consider(*loop, form, analyses, context) : std::nullopt)
                chosen.push_back(std::move(*candidate));
    }
    for (const Candidate &candidate : chosen)
        for (const PackedSum &sum : candidate.plan.packedSums)
            allowLanesToWrap(*sum.phi);

    // The analyses are needed for every set-up, and are out of date after the first loop has been built.
    std::vector<SetUp> setUps;
    setUps.reserve(chosen.size());
    for (const Candidate &candidate : chosen)
        setUps.push_back(setUp(candidate, analyses.evolution));
    for (const auto &[candidate, values] : zip(chosen, setUps)) {
        const Loop &loop = *candidate.plan.loop;
        // A later loop that starts where this one ends may have given it a counter, which the plan knows nothing of.
        if (sizeOf(loop) != candidate.size)
            continue;
        if (form == Form::Wide) {
            context.remark(*loop.getLoopLatch()->getTerminator(), WidenedGangs, candidate.copies);
            emitWide(candidate.plan, values);
            continue;
        }
        context.remark(*loop.getLoopLatch()->getTerminator(), LoopInterleaved, candidate.copies,
                       getBooleanLoopAttribute(&loop, kForeachLoop) ? "gangs" : "iterations",
                       candidate.checks.empty() ? "" : ", if a check finds that their memory does not overlap");
        Emitter(candidate.plan, values).run();
    }
    return !chosen.empty();
}

void canonicalise(Function &function, FunctionAnalysisManager &analyses) {
    analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
    analyses.invalidate(function, LCSSAPass().run(function, analyses));
}

} // namespace

void spellOutAddresses(BasicBlock &block, ShapeAnalysis &shapes) {
    for (Instruction &instruction : block) {
        const std::optional<Access> access = Access::of(&instruction);
        const LaneShape shape =
            access && access->isIndexed() && access->isAllOn() ? shapes.of(access->address()).shape : LaneShape();
        if (shape.hasUniformBase() && shapes.symbols.pointerOf(shape)) {
            IRBuilder<> builder(&instruction);
            access->call->setArgOperand(0, shapes.symbols.emitAddresses(builder, shape, access->lanes()));
        }
    }
}

Value *createPassesTest(IRBuilderBase &builder, ArrayRef<SmallVector<Value *>> checks) {
    Value *passes = builder.getTrue();
    for (const ArrayRef<Value *> margins : checks) {
        Value *apart = builder.getFalse();
        // An address that the loop never uses may be poison.
        for (Value *margin : margins)
            apart = builder.CreateOr(builder.CreateFreeze(builder.CreateIsNotNeg(margin)), apart);
        passes = builder.CreateAnd(apart, passes);
    }
    return passes;
}

bool isNarrowForeach(const Loop *loop) {
    return loop->getNumBlocks() == 1 && getBooleanLoopAttribute(loop, kForeachLoop) && narrowestBits(*loop) <= 16;
}

bool interleaveLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize() || analyses.getResult<LoopAnalysis>(function).empty())
        return false;
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    bool hasMoved = false;
    for (Loop *loop : loops.getLoopsInPreorder())
        if (getBooleanLoopAttribute(loop, kForeachLoop))
            hasMoved |= sinkUpdates(*loop, loops, analyses.getResult<DominatorTreeAnalysis>(function));
    if (hasMoved)
        analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    // The second round finds the loops inside the remainders of the first, and those whose plans went stale.
    for (unsigned round = 0; round < 2; ++round) {
        canonicalise(function, analyses);
        if (!interleaveOnce(function, Form::Copies, analyses, context))
            break;
        analyses.invalidate(function, PreservedAnalyses::none());
    }
    return true;
}

bool widenGangs(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Loop *, 4> loops = analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder();
    erase_if(loops, std::not_fn(isNarrowForeach));
    if (function.hasOptSize() || loops.empty())
        return false;
    SmallVector<WeakTrackingVH> leftovers;
    for (const Loop *loop : loops) {
        append_range(leftovers, make_pointer_range(*loop->getHeader()));
        spellOutAddresses(*loop->getHeader(), get<ShapeAnalysis>(function, analyses));
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    canonicalise(function, analyses);
    interleaveOnce(function, Form::Wide, analyses, context);
    return true;
}

} // namespace weft::transform::loops
