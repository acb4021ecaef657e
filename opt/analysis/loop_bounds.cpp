// A value of fewer than 64 bits is followed as if it had 64 and never wrapped. That agrees with it in its low bits, and
// so equals its extension wherever it stays in range, which is then assumed.
#include "opt/analysis/loop_bounds.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// Steps, counts and factors have at most 32 bits, and sums of their products are kept far from overflow.
constexpr unsigned kNarrowBits = 32;
constexpr std::int64_t kMaxTravel = std::int64_t{1} << 40;
constexpr unsigned kFactorBits = 12;
constexpr unsigned kMaxExpressionSize = 48;

bool isNarrow(const SCEV *value, ScalarEvolution &evolution) {
    return evolution.getSignedRange(value).getMinSignedBits() <= kNarrowBits + 1;
}

} // namespace

LoopBounds::LoopBounds(const Loop &loop, ScalarEvolution &evolution)
    : loop(loop), evolution(evolution), expander(evolution, "bound", /*PreserveLCSSA=*/false),
      builder(loop.getLoopPreheader()->getTerminator()), assumed(builder.getTrue()) {}

bool LoopBounds::isInvariant(const SCEV *value) {
    return !isa<SCEVCouldNotCompute>(value) && evolution.isLoopInvariant(value, &loop) &&
           expander.isSafeToExpandAt(value, &*builder.GetInsertPoint());
}

bool LoopBounds::canBound(const SCEV *value, std::optional<std::int64_t> mostStep) {
    if (isInvariant(value))
        return isNarrow(value, evolution) || value->getType()->isIntegerTy(64);
    if (value->getExpressionSize() > kMaxExpressionSize)
        return false;
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(value)) {
        const SCEV *step = recurrence->getStepRecurrence(evolution);
        const SCEV *iterations = evolution.getSymbolicMaxBackedgeTakenCount(recurrence->getLoop());
        const auto *constantStep = dyn_cast<SCEVConstant>(step);
        return isInvariant(step) && isInvariant(iterations) &&
               evolution.getSignedRange(step).getMinSignedBits() <= kNarrowBits &&
               evolution.getUnsignedRange(iterations).getActiveBits() <= kNarrowBits &&
               (!mostStep || (constantStep && constantStep->getAPInt().abs().ule(*mostStep))) &&
               canBound(recurrence->getStart(), mostStep);
    }
    if (const auto *product = dyn_cast<SCEVMulExpr>(value)) {
        const auto *factor = dyn_cast<SCEVConstant>(product->getOperand(0));
        return product->getNumOperands() == 2 && factor && factor->getAPInt().isSignedIntN(kFactorBits) &&
               canBound(product->getOperand(1), mostStep);
    }
    return isa<SCEVAddExpr, SCEVIntegralCastExpr>(value) &&
           all_of(value->operands(), [&](const SCEV *operand) { return canBound(operand, mostStep); });
}

Value *LoopBounds::emitInvariant(const SCEV *value, bool isSigned) {
    Value *narrow = expander.expandCodeFor(value, value->getType(), builder.GetInsertPoint());
    return builder.CreateIntCast(narrow, builder.getInt64Ty(), isSigned);
}

void LoopBounds::assumeWithin(Interval interval, std::int64_t lowest, std::int64_t highest) {
    assumed = builder.CreateAnd(builder.CreateICmpSGE(interval.least, builder.getInt64(lowest)), assumed);
    assumed = builder.CreateAnd(builder.CreateICmpSLE(interval.greatest, builder.getInt64(highest)), assumed);
}

LoopBounds::Interval LoopBounds::emitRecurrence(const SCEVAddRecExpr &recurrence, bool isSigned) {
    const Interval start = emit(recurrence.getStart(), isSigned);
    Value *travel = builder.CreateMul(
        emitInvariant(recurrence.getStepRecurrence(evolution), /*isSigned=*/true),
        emitInvariant(evolution.getSymbolicMaxBackedgeTakenCount(recurrence.getLoop()), /*isSigned=*/false));
    assumeWithin({travel, travel}, -kMaxTravel, kMaxTravel);
    return {
        builder.CreateAdd(start.least, builder.CreateBinaryIntrinsic(Intrinsic::smin, travel, builder.getInt64(0))),
        builder.CreateAdd(start.greatest, builder.CreateBinaryIntrinsic(Intrinsic::smax, travel, builder.getInt64(0)))};
}

LoopBounds::Interval LoopBounds::emit(const SCEV *value, bool isSigned) {
    if (isInvariant(value)) {
        Value *only = emitInvariant(value, isSigned);
        if (!isNarrow(value, evolution))
            assumeWithin({only, only}, -kMaxTravel, kMaxTravel);
        return {only, only};
    }
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(value))
        return emitRecurrence(*recurrence, isSigned);
    if (isa<SCEVTruncateExpr>(value))
        return emit(value->operands()[0], isSigned);
    if (isa<SCEVIntegralCastExpr>(value)) {
        const bool extendsSign = isa<SCEVSignExtendExpr>(value);
        const unsigned bits = value->operands()[0]->getType()->getScalarSizeInBits();
        const Interval interval = emit(value->operands()[0], extendsSign);
        assumeWithin(interval, extendsSign ? minIntN(bits) : 0, extendsSign ? maxIntN(bits) : maxUIntN(bits));
        return interval;
    }
    if (const auto *product = dyn_cast<SCEVMulExpr>(value)) {
        const std::int64_t factor = cast<SCEVConstant>(product->getOperand(0))->getAPInt().getSExtValue();
        const Interval interval = emit(product->getOperand(1), isSigned);
        assumeWithin(interval, -kMaxTravel, kMaxTravel);
        Value *first = builder.CreateMul(interval.least, builder.getInt64(factor));
        Value *second = builder.CreateMul(interval.greatest, builder.getInt64(factor));
        return factor < 0 ? Interval{second, first} : Interval{first, second};
    }
    Interval sum{builder.getInt64(0), builder.getInt64(0)};
    for (const SCEV *operand : value->operands()) {
        const Interval term = emit(operand, isSigned || isa<SCEVConstant>(operand));
        sum = {builder.CreateAdd(term.least, sum.least), builder.CreateAdd(term.greatest, sum.greatest)};
    }
    return sum;
}

} // namespace weft::analysis
