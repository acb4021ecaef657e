// update-lanes: where no two lanes can have one address, updates each element in memory by itself.
//
//     scatter(p, gather(p) + x)   =>   *p[0] += x[0]; *p[1] += x[1]; ...
//
// That is so of an array of varying values, and of a histogram with a column for each lane. The elements then need not
// be put into a vector and taken out again.
#include "opt/analysis/cost.h"
#include "opt/analysis/indexing.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/lower/passes.h"

#include <llvm/Analysis/VectorUtils.h>

#include <numeric>

namespace weft::lower {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LanesUpdated, Remark, "gather and scatter became an update of each element in memory");

/// Whether the lanes lie at different places within rows of one length.
bool areApart(const LaneShape &address, std::int64_t bytes, unsigned lanes) {
    std::int64_t row = 0;
    for (const LaneShape::Term &term : address.terms()) {
        if (!term.coefficient.isUniform() || !isInt<32>(term.coefficient[0]))
            return false;
        if (term.hasVaryingSymbol())
            row = std::gcd(row, term.coefficient[0]);
    }
    const std::int64_t stride = address.offsets().stride().value_or(0);
    return stride >= bytes && stride <= row / lanes;
}

/// The gather that `scatter` updates by one operation, with nothing written in between.
std::optional<Access> sourceOf(const Access &scatter) {
    auto *update = dyn_cast<BinaryOperator>(scatter.stored());
    if (!update || !update->hasOneUse() || update->isIntDivRem() || update->getType()->getScalarType()->is16bitFPTy())
        return std::nullopt;
    for (Value *operand : update->operand_values()) {
        const std::optional<Access> gather = Access::of(operand);
        if (gather && gather->address() == scatter.address() && gather->isAllOn() && operand->hasOneUse() &&
            gather->call->getParent() == scatter.call->getParent() &&
            none_of(make_range(gather->call->getIterator(), scatter.call->getIterator()),
                    std::mem_fn(&Instruction::mayWriteToMemory)))
            return gather;
    }
    return std::nullopt;
}

} // namespace

bool updateLanes(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.settings.sanitizeAddress)
        return false;
    const Costs costs(context);
    Replacements replacements;
    for (const Access &scatter : indexedAccessesOf(function)) {
        const std::optional<Access> gather =
            scatter.isStore() && scatter.isAllOn() && !scatter.isRare() ? sourceOf(scatter) : std::nullopt;
        if (!gather)
            continue;
        auto *update = cast<Instruction>(scatter.stored());
        Value *other = update->getOperand(update->getOperand(0) == gather->call ? 1 : 0);
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        const double cost = costs.ofUpdatingEach(scatter.lanes(), /*hasVectorOperand=*/!getSplatValue(other));
        if (!areApart(shapes.of(scatter.address()).shape, scatter.elementBytes(), scatter.lanes()) ||
            cost >= costs.of(*gather->call).cost + costs.of(*scatter.call).cost)
            continue;
        context.remark(*scatter.call, LanesUpdated);
        IRBuilder<> builder(scatter.call);
        const Indexing indexing = emitIndexing(builder, scatter.address(), shapes.ranges, /*machineScale=*/false);
        for (const auto [position, index] : enumerate(emitScalarIndices(builder, indexing.index))) {
            Value *address = emitLaneAddress(builder, indexing, index);
            Value *old = builder.CreateAlignedLoad(scatter.type()->getElementType(), address, Align(1));
            Value *term = getSplatValue(other) ? getSplatValue(other) : builder.CreateExtractElement(other, position);
            builder.CreateAlignedStore(
                createScalarForm(builder, *update, [&](Value *operand) { return operand == other ? term : old; }),
                address, Align(1));
        }
        replacements.replace(scatter, nullptr);
    }
    return replacements.any();
}

} // namespace weft::lower
