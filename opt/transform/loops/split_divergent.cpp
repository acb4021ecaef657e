// split-divergent-loops: runs a loop whose lanes finish together without a mask, for as long as all of them go on.
//
//     for (j = programIndex; j < n; j += 8)        for (j = programIndex; j[7] < n; j += 8)  body(all on)
//         body(mask)                          =>   for (; j < n; j += 8)                     body(mask)
//
// That is a `foreach` written by hand. Its test compares integers whose lanes are a constant apart, so one lane decides
// for all.
#include "builtins/calls.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/loops/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(LoopSplit, Remark, "this loop runs without a mask for as long as all its lanes go on");

/// A loop that starts by narrowing its mask, `before`, to the lanes in which `comparison` holds.
struct Candidate {
    Loop *loop;
    AnyBranch branch;
    Value *before;
    ICmpInst *comparison;
};

std::optional<Candidate> matchLoop(Loop &loop) {
    BasicBlock *header = loop.getHeader();
    const std::optional<AnyBranch> branch = matchAnyBranch(header->getTerminator());
    const auto parts = branch ? splitIntersection(branch->mask) : std::nullopt;
    if (!parts || parts->first.inverted || parts->second.inverted || loop.contains(branch->ifNone) ||
        !loop.getLoopLatch() || loop.getLoopLatch() == header || !canVersion(loop) ||
        any_of(*header, [](Instruction &i) { return i.mayHaveSideEffects(); }))
        return std::nullopt;
    auto *comparison = dyn_cast<ICmpInst>(parts->second.mask);
    if (!comparison || comparison->isEquality() || comparison->getParent() != header ||
        !comparison->getOperand(0)->getType()->isIntOrIntVectorTy(32))
        return std::nullopt;
    return Candidate{&loop, *branch, parts->first.mask, comparison};
}

/// Whether the comparison holds in every lane, as a scalar test; null if the lanes are not near each other.
Value *emitHoldsForAll(ICmpInst &comparison, ShapeAnalysis &shapes) {
    const bool isLess = ICmpInst::isLT(comparison.getPredicate()) || ICmpInst::isLE(comparison.getPredicate());
    const LaneShape lesser = shapes.of(comparison.getOperand(isLess ? 0 : 1)).shape;
    const LaneShape greater = shapes.of(comparison.getOperand(isLess ? 1 : 0)).shape;
    const LaneConstants margins = (greater - lesser).offsets();
    if (!lesser.hasUniformBase() || !greater.hasUniformBase() || !isInt<16>(margins.min()) || !isInt<16>(margins.max()))
        return nullptr;
    IRBuilder<> builder(&comparison);
    const unsigned last = min_element(margins.distinct()) - margins.distinct().begin();
    Value *low = shapes.symbols.emit(builder, lesser.lane(last));
    Value *high = shapes.symbols.emit(builder, greater.lane(last));
    Value *holds = comparison.isStrictPredicate() ? builder.CreateICmpSLT(low, high) : builder.CreateICmpSLE(low, high);
    // Shapes extend the sign. An unsigned comparison agrees with them where no lane of its lesser side is negative.
    if (comparison.isUnsigned())
        holds = builder.CreateAnd(holds, builder.CreateIsNotNeg(shapes.symbols.emit(
                                             builder, lesser.withoutOffsets() + lesser.offsets().min())));
    return holds;
}

void split(const Candidate &candidate, Value *holdsForAll, LoopInfo &loops, DominatorTree &dominators) {
    Loop &loop = *candidate.loop;
    BasicBlock *header = loop.getHeader();
    prepareForVersioning(loop, loops, dominators);
    ValueToValueMapTy copies;
    versionLoop(loop, ConstantInt::getTrue(header->getContext()), copies, loops, dominators);
    keepLoopSmall(*cast<BasicBlock>(copies[loop.getLoopLatch()])->getTerminator());

    BranchInst *branch = candidate.branch.branch;
    const unsigned leaving = loop.contains(branch->getSuccessor(0)) ? 1 : 0;
    IRBuilder<> builder(branch);
    // Where a lane is off, its integers may have overflowed.
    Value *isWhole = builder.CreateLogicalAnd(createAllTest(builder, candidate.before), holdsForAll);
    branch->setCondition(leaving == 1 ? isWhole : builder.CreateNot(isWhole));
    resumeInCopy(loop, {header, branch->getSuccessor(leaving)}, builder.getTrue(), copies, loops, dominators);
    candidate.branch.mask->replaceUsesWithIf(
        Constant::getAllOnesValue(candidate.branch.mask->getType()),
        [&](Use &use) { return dominators.dominates(BasicBlockEdge(header, branch->getSuccessor(1 - leaving)), use); });
    addStringMetadataToLoop(&loop, kForeachLoop.str().c_str(), 1);
}

} // namespace

bool splitDivergentLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    SmallVector<std::pair<Candidate, Value *>> chosen;
    {
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        for (SmallVector<Loop *> waiting(loops.begin(), loops.end()); !waiting.empty();) {
            Loop *loop = waiting.pop_back_val();
            const std::optional<Candidate> candidate = matchLoop(*loop);
            if (Value *holds = candidate ? emitHoldsForAll(*candidate->comparison, shapes) : nullptr)
                chosen.emplace_back(*candidate, holds);
            else
                waiting.append(loop->begin(), loop->end());
        }
    }
    for (const auto &[candidate, holds] : chosen) {
        context.remark(*candidate.comparison, LoopSplit);
        split(candidate, holds, loops, dominators);
    }
    return !chosen.empty();
}

} // namespace weft::transform::loops
