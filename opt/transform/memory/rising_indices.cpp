// A gather whose index rises by 0 or 1 from each lane to the next, as a masked load and a permutation. Such are
// a clamped index at an edge, and i / 3.
//
//   gather(p + 4*max(i + <-1,0,1,2>, 0))        low = max(i - 1, 0);  high = max(i + 2, 0)
//                                               permute(masked_load(p + 4*low, <0,1,2,3> <= high - low), index - low)
//
// The lanes that are on must be the first ones. They then read every element from `low` to `high` themselves.
#include "opt/ir/access_log.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/plan.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::memory {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(NearbyElements, Remark, "gather of nearby elements became one vector access and a permutation");

constexpr unsigned kMaxSteps = 4;

/// `start + <0,1,2,...>`, and the operations with uniform second operands that make the index from it, last first.
struct RisingIndex {
    LaneShape start;
    SmallVector<Instruction *, kMaxSteps> steps;
};

/// Whether `step` keeps the order of signed numbers, and moves none further apart.
bool isNonExpanding(Instruction &step, Ranges &ranges) {
    if (auto *minMax = dyn_cast<MinMaxIntrinsic>(&step))
        return minMax->isSigned() && getSplatValue(minMax->getRHS());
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
        if (!step || !isNonExpanding(*step, shapes.ranges))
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
        auto *minMax = dyn_cast<MinMaxIntrinsic>(step);
        position = minMax ? builder.CreateBinaryIntrinsic(minMax->getIntrinsicID(), position, operand)
                          : builder.CreateBinOp(cast<BinaryOperator>(step)->getOpcode(), position, operand);
    }
    return position;
}

Value *emitLoad(const Access &access, const LaneShape &address, Value *index, const RisingIndex &rising,
                ShapeAnalysis &shapes) {
    IRBuilder<> builder(access.call);
    Value *length = builder.getInt64(access.lanes());
    if (!access.isAllOn())
        length = builder.CreateBinaryIntrinsic(
            Intrinsic::umin, builder.CreateZExt(prefixLength(access.mask()), length->getType()), length);
    Value *start = shapes.symbols.emit(builder, rising.start);
    Value *low = builder.CreateFreeze(emitIndexAt(builder, rising, start));
    Value *high = builder.CreateFreeze(
        emitIndexAt(builder, rising, builder.CreateAdd(start, builder.CreateSub(length, builder.getInt64(1)))));
    Value *isRead = builder.CreateICmpSLE(builder.CreateStepVector(index->getType()),
                                          builder.CreateVectorSplat(access.lanes(), builder.CreateSub(high, low)));
    Value *first =
        builder.CreateGEP(access.type()->getElementType(), shapes.symbols.emit(builder, address.lane(0)), low);
    Value *nearby = loadLanes(builder, access.machineType(), first, builder.CreateAnd(isRead, access.mask()));
    Value *picked =
        emitPermute(builder, nearby, builder.CreateSub(index, builder.CreateVectorSplat(access.lanes(), low)));
    return builder.CreateBitOrPointerCast(picked, access.type());
}

} // namespace

std::optional<Plan> planRisingIndex(const Member &member, Planning &planning) {
    const Access &access = member.access;
    ShapeAnalysis &shapes = planning.shapes;
    if (access.isStore() || (!access.isAllOn() && !prefixLength(access.mask())))
        return std::nullopt;
    const LaneShape spread = member.shape.spread();
    if (spread.terms().size() != 1 || !spread.terms()[0].product[0].isVarying ||
        !shapes.symbols.pointerOf(member.shape))
        return std::nullopt;
    Value *index = shapes.symbols.valueOf(spread.terms()[0].product[0]);
    if (!index->getType()->isIntOrIntVectorTy(32) ||
        spread != shapes.of(index).shape * std::int64_t{access.elementBytes()})
        return std::nullopt;
    const std::optional<RisingIndex> rising = findRisingIndex(index, shapes);
    const std::optional<double> cost =
        costOfPermute(access.elementBytes(), access.lanes(), access.lanes(), planning.context.target);
    if (!rising || !cost)
        return std::nullopt;
    const Costs &costs = planning.costs;
    return Plan{*cost + costs.ofMasked(/*isStore=*/false, access.elementBytes()) + 2 * costs.ofChoice(index->getType()),
                [=, &planning] {
                    planning.context.remark(*access.call, NearbyElements);
                    logAccess(access, "shuffle");
                    planning.replacements.replace(access,
                                                  emitLoad(access, member.shape, index, *rising, planning.shapes));
                }};
}

} // namespace weft::transform::memory
