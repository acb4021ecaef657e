// share-indices: gives one vector of indices to the gathers and scatters that differ by a uniform distance.
//
//     gather(p + sext(k + u));  gather(p + sext(k + u + w))   =>   a = (p + u) + sext(k);  gather(a);  gather(a + w)
//
// The uniform parts are then added as scalars, and code for each lane takes its index out of the vector only once. This
// must be said while the sums are still known not to wrap.
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// A budget for compile time: the earlier accesses that each is compared with.
constexpr unsigned kMostCompared = 16;

/// The addresses as a scalar and one varying value, if they have other uniform parts than the pointer.
Value *splitOffUniform(IRBuilderBase &builder, const LaneShape &shape, Symbols &symbols) {
    const LaneShape varying = shape.spread();
    if (shape.terms().size() <= 2 || varying.terms().size() != 1 || !varying.offsets().isZero())
        return nullptr;
    const LaneShape::Term &term = varying.terms().front();
    if (term.product.size() != 1 || !term.hasVaryingSymbol() || !term.coefficient.isUniform() ||
        !isUInt<31>(term.coefficient[0]))
        return nullptr;
    Value *index = symbols.valueOf(term.product[0]);
    if (!index->getType()->isIntOrIntVectorTy())
        return nullptr;
    index = builder.CreateIntCast(index, index->getType()->getWithNewBitWidth(64),
                                  symbols.readingOf(term.product[0]) != Reading::Unsigned);
    return stepBy(builder, term.coefficient[0], symbols.emit(builder, shape.lane(0)), index);
}

} // namespace

bool shareIndices(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    SmallVector<std::pair<Access, LaneShape>, 0> seen;
    SmallVector<WeakTrackingVH> leftovers;
    for (const Access &access : indexedAccessesOf(function)) {
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        const LaneShape shape = shapes.of(access.address()).shape;
        if (access.isRare() || shape.isKnown() || !shapes.symbols.pointerOf(shape))
            continue;
        // Under one mask, the earlier addresses are not poison in any lane that matters.
        const auto recent = ArrayRef(seen).take_back(kMostCompared);
        const auto *earlier = find_if(recent, [&](const auto &other) {
            return other.first.mask() == access.mask() && (shape - other.second).isUniform() &&
                   shapes.symbols.pointerOf(shape) == shapes.symbols.pointerOf(other.second) &&
                   dominators.dominates(other.first.call, access.call);
        });
        IRBuilder<> builder(access.call);
        Value *addresses =
            earlier == recent.end()
                ? splitOffUniform(builder, shape, shapes.symbols)
                : builder.CreatePtrAdd(earlier->first.address(), shapes.symbols.emit(builder, shape - earlier->second));
        if (earlier == recent.end())
            seen.emplace_back(access, shape);
        if (addresses) {
            leftovers.push_back(access.address());
            access.call->setArgOperand(0, addresses);
        }
    }
    const bool changed = !leftovers.empty();
    analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return changed;
}

} // namespace weft::transform::memory
