// Turns a gather whose index rises by 0 or 1 from each lane to the next into a masked load and a permutation. Such are
// a clamped index at an edge, and i / 3.
//
//   gather(p + 4*max(i + <-1,0,1,2>, 0))        low = max(i - 1, 0);  high = max(i + 2, 0)
//                                               permute(masked_load(p + 4*low, <0,1,2,3> <= high - low), index - low)
//
// The lanes that are on must be the first ones. They then read every element from `low` to `high` themselves.
#include "opt/masks/known_mask.h"
#include "opt/memory/access.h"
#include "opt/memory/passes.h"
#include "opt/memory/permutes.h"
#include "opt/memory/remark.h"
#include "opt/memory/shape_analysis.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(SlidingWindow, Remark, "gather of nearby elements became one vector access and a permutation");

constexpr unsigned kMaxSteps = 4;

/// `start + <0,1,2,...>`, and the operations with uniform second operands that make the index from it, last first.
struct RisingIndex {
    LaneShape start;
    SmallVector<Instruction *, kMaxSteps> steps;
};

/// Whether `step` keeps the order of signed numbers, and moves none further apart.
bool isGentle(Instruction &step, Ranges &ranges) {
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&step))
        return extreme->isSigned() && getSplatValue(extreme->getRHS());
    const APInt *constant = nullptr;
    if (!match(&step, m_BinOp(m_Value(), m_APInt(constant))) || !constant->isStrictlyPositive())
        return false;
    if (step.getOpcode() == Instruction::UDiv || step.getOpcode() == Instruction::LShr)
        return ranges.of(step.getOperand(0)).isAllNonNegative();
    return step.getOpcode() == Instruction::SDiv || step.getOpcode() == Instruction::AShr;
}

std::optional<RisingIndex> findRisingIndex(Value *index, ShapeAnalysis &shapes) {
    RisingIndex rising;
    while (rising.steps.size() < kMaxSteps) {
        auto *step = dyn_cast<Instruction>(index);
        if (!step || !isGentle(*step, shapes.ranges))
            break;
        rising.steps.push_back(step);
        index = step->getOperand(0);
        if (const LaneShape shape = shapes.of(index).shape; shape.stride() == 1) {
            rising.start = shape.lane(0);
            return rising;
        }
    }
    return std::nullopt;
}

Value *emitIndexAt(IRBuilderBase &builder, const RisingIndex &rising, Value *position) {
    position = builder.CreateTrunc(position, rising.steps.front()->getType()->getScalarType());
    for (Instruction *step : reverse(rising.steps)) {
        Value *operand = getSplatValue(step->getOperand(1));
        auto *extreme = dyn_cast<MinMaxIntrinsic>(step);
        position = extreme ? builder.CreateBinaryIntrinsic(extreme->getIntrinsicID(), position, operand)
                           : builder.CreateBinOp(cast<BinaryOperator>(step)->getOpcode(), position, operand);
    }
    return position;
}

/// Returns what `access` loads, or null.
Value *slide(const Access &access, ShapeAnalysis &shapes) {
    const LaneShape address = shapes.of(access.address()).shape;
    const LaneShape spread = address.spread();
    if (spread.terms().size() != 1 || !spread.terms()[0].product[0].isVarying || !shapes.symbols.pointerOf(address))
        return nullptr;
    Value *index = shapes.symbols.valueOf(spread.terms()[0].product[0]);
    if (!index->getType()->isIntOrIntVectorTy(32) ||
        spread != shapes.of(index).shape * std::int64_t{access.elementBytes()})
        return nullptr;
    const std::optional<RisingIndex> rising = findRisingIndex(index, shapes);
    if (!rising)
        return nullptr;

    IRBuilder<> builder(access.call);
    Value *length = builder.getInt64(access.lanes());
    if (!access.isAllOn())
        length = builder.CreateBinaryIntrinsic(
            Intrinsic::umin, builder.CreateZExt(prefixLength(access.mask()), length->getType()), length);
    Value *start = shapes.symbols.emit(builder, rising->start);
    Value *low = builder.CreateFreeze(emitIndexAt(builder, *rising, start));
    Value *high = builder.CreateFreeze(
        emitIndexAt(builder, *rising, builder.CreateAdd(start, builder.CreateSub(length, builder.getInt64(1)))));
    Value *isInWindow = builder.CreateICmpSLE(builder.CreateStepVector(index->getType()),
                                              builder.CreateVectorSplat(access.lanes(), builder.CreateSub(high, low)));
    Value *first =
        builder.CreateGEP(access.type()->getElementType(), shapes.symbols.emit(builder, address.lane(0)), low);
    Value *window = loadLanes(builder, access.machineType(), first, builder.CreateAnd(isInWindow, access.mask()));
    Value *picked =
        emitPermute(builder, window, builder.CreateSub(index, builder.CreateVectorSplat(access.lanes(), low)));
    return builder.CreateBitOrPointerCast(picked, access.type());
}

} // namespace

bool slideWindows(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> accesses = indexedAccessesOf(function);
    erase_if(accesses, [&](const Access &access) {
        const std::optional<unsigned> cost =
            permuteCost(access.elementBytes(), access.lanes(), access.lanes(), context);
        return access.isStore() || (!access.isAllOn() && !prefixLength(access.mask())) || !cost ||
               *cost > access.lanes();
    });
    if (accesses.empty())
        return false;
    Replacements replacements;
    ShapeAnalysis shapes(analyses.getResult<DominatorTreeAnalysis>(function));
    for (const Access &access : accesses) {
        if (Value *loaded = slide(access, shapes)) {
            remark(context, *access.call, SlidingWindow);
            replacements.replace(access, loaded);
        }
    }
    return replacements.any();
}

} // namespace weft
