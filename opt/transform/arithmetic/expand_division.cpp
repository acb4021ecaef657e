// x86 has no vector instruction for integer division, so LLVM divides lane by lane. This pass does it in vectors.
//
//   by a uniform value that a loop keeps,   a multiplication and shifts, whose constants are worked out before the loop
//   or by a constant of 64 bits             (Granlund and Montgomery's round-up method)
//   otherwise                               multiplications by a fixed-point reciprocal, corrected by the remainder
//
// Integer code must neither notice nor touch the floating-point environment. So the only floating-point operations are
// exact conversions and the reciprocal estimate, which ignores the rounding mode and raises no exception.
//
// None of these can trap, so a divisor's blend with 1 for the lanes that are off moves to the result.
#include "builtins/calls.h"
#include "opt/analysis/ranges.h"
#include "opt/analysis/registry.h"
#include "opt/ir/lane_loop.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/arithmetic/long_division.h"
#include "opt/transform/arithmetic/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetFolder.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(DivisionByMultiplying, Remark, "division by a uniform value became a multiplication");
WEFT_DIAGNOSTIC(DivisionByReciprocal, Remark, "division by a varying value became a multiplication by its reciprocal");
WEFT_DIAGNOSTIC(LaneByLaneDivision, Performance,
                "this division goes lane by lane: its operands have 64 bits and the divisor is varying");

constexpr unsigned kFloatPrecision = 24;
/// Up to this many bits, the first quotient is at most 1 too small.
constexpr unsigned kBitsOfOneStep = 19;

/// The upper half of the product of each lane of `left` with that of `right`.
Value *multiplyHigh(IRBuilderBase &builder, Value *left, Value *right) {
    auto *type = cast<FixedVectorType>(left->getType());
    const unsigned bits = type->getScalarSizeInBits();
    const unsigned lanes = type->getNumElements();
    if (bits == 64) {
        const auto low = [&](Value *value) { return builder.CreateAnd(value, UINT32_MAX); };
        const auto high = [&](Value *value) { return builder.CreateLShr(value, 32); };
        Value *first = builder.CreateAdd(builder.CreateMul(high(left), low(right)),
                                         high(builder.CreateMul(low(left), low(right))));
        Value *second = builder.CreateAdd(builder.CreateMul(low(left), high(right)), low(first));
        return builder.CreateAdd(builder.CreateMul(high(left), high(right)),
                                 builder.CreateAdd(high(first), high(second)));
    }
    if (bits != 32 || lanes % 2 != 0) {
        Type *doubled = VectorType::getExtendedElementVectorType(type);
        Value *product = builder.CreateMul(builder.CreateZExt(left, doubled), builder.CreateZExt(right, doubled));
        return builder.CreateTrunc(builder.CreateLShr(product, bits), type);
    }
    // `pmuludq` takes every other lane.
    Type *pairs = FixedVectorType::get(builder.getInt64Ty(), lanes / 2);
    const auto evenAndOdd = [&](Value *value) {
        Value *both = builder.CreateBitCast(builder.CreateFreeze(value), pairs);
        Value *even = builder.CreateAnd(both, UINT32_MAX);
        return std::pair(even, getSplatValue(value) ? even : builder.CreateLShr(both, 32));
    };
    const auto [leftEven, leftOdd] = evenAndOdd(left);
    const auto [rightEven, rightOdd] = evenAndOdd(right);
    SmallVector<int> upperHalves;
    for (const unsigned lane : seq(lanes))
        upperHalves.push_back(lane % 2 == 0 ? lane + 1 : lanes + lane);
    return builder.CreateShuffleVector(builder.CreateBitCast(builder.CreateMul(leftEven, rightEven), type),
                                       builder.CreateBitCast(builder.CreateMul(leftOdd, rightOdd), type), upperHalves);
}

/// At most `2^32 / divisor`, and short of that by less than 1 part in 2^19 and 1.5 more. `divisor` has `bits` bits.
Value *emitReciprocal(IRBuilderBase &builder, Value *divisor, unsigned bits) {
    Type *type = divisor->getType();
    const auto constant = [&](std::uint32_t value) { return ConstantInt::get(type, value); };
    const auto atMost = [&](std::uint32_t limit) {
        return builder.CreateBinaryIntrinsic(Intrinsic::umin, divisor, constant(limit));
    };
    // A float holds a large divisor exactly once its low byte has been cleared.
    Value *exact = bits <= kFloatPrecision
                       ? divisor
                       : builder.CreateBinaryIntrinsic(Intrinsic::umax, builder.CreateAnd(atMost(INT32_MAX), ~0xffU),
                                                       atMost(1U << (kFloatPrecision - 1)));
    Type *floats = type->getWithNewType(builder.getFloatTy());
    Value *estimate = callBuiltin(builder, Builtin::ReciprocalEstimate, floats, builder.CreateSIToFP(exact, floats));
    // The estimate is within 1.5 * 2^-12, and the cleared byte adds 2^-15. This many ULPs, of 2^-24 or more, take it
    // below the truth. A divisor that was cut to 31 bits gets 1, which is right.
    constexpr std::uint32_t kMargin = 6700;
    Value *low = builder.CreateSub(builder.CreateBitCast(estimate, type), constant(kMargin));
    // As a fraction of 2^32. The exponent field of a float in [1/2, 1) is 126.
    Value *significand = builder.CreateOr(builder.CreateShl(low, 8), 1U << 31);
    Value *guess = builder.CreateLShr(significand, builder.CreateSub(constant(126), builder.CreateLShr(low, 23)));
    // One step of Newton's method squares the relative error, and never overshoots.
    Value *error = builder.CreateMul(guess, builder.CreateNeg(divisor));
    return builder.CreateAdd(guess, multiplyHigh(builder, guess, error));
}

class Division {
public:
    Division(BinaryOperator &operation, const LoopInfo &loops, Ranges &ranges, const PassContext &context)
        : operation(operation), loops(loops), ranges(ranges), context(context), builder(&operation),
          type(cast<FixedVectorType>(operation.getType())), dividend(operation.getOperand(0)),
          divisor(operation.getOperand(1)),
          isSigned(operation.getOpcode() == Instruction::SDiv || operation.getOpcode() == Instruction::SRem),
          isRemainder(operation.getOpcode() == Instruction::SRem || operation.getOpcode() == Instruction::URem) {}

    /// The value that replaces the operation, or null.
    Value *expand() {
        const std::optional<Blend> guard = matchBlend(divisor);
        if (guard && match(guard->off, m_One()))
            divisor = guard->on;
        else if (isa<Constant>(divisor) && !goesLaneByLane(*cast<Constant>(divisor)))
            return nullptr;
        Value *result = emitResult();
        if (!result)
            return nullptr;
        return divisor == operation.getOperand(1) ? result : byOneWhereOff(*guard, result);
    }

private:
    /// LLVM multiplies by a constant's reciprocal itself, but for 64 bits it does so in scalar registers.
    bool goesLaneByLane(const Constant &constant) const {
        const APInt *value = nullptr;
        return type->getScalarSizeInBits() == 64 && context.target.vectorBits() > 128 &&
               match(&constant, m_APInt(value)) && !value->isZero() && !value->isPowerOf2() &&
               !(isSigned && value->isNegatedPowerOf2());
    }

    /// The blend may be the program's own, so the lanes that it sets to 1 keep their results.
    Value *byOneWhereOff(const Blend &guard, Value *result) {
        return builder.CreateSelect(guard.mask, result, isRemainder ? Constant::getNullValue(type) : dividend);
    }

    Value *emitResult() {
        const unsigned bits = std::max(significantBits(dividend), significantBits(divisor));
        if (Value *scalar = getSplatValue(divisor)) {
            Instruction *outside = placeOutsideLoops(scalar);
            if (outside != &operation || bits > 32 || isa<Constant>(scalar))
                return byMultiplying(scalar, outside);
        }
        if (bits <= 32)
            return context.target.capabilities().multipliesLanes ? byReciprocal(bits) : nullptr;
        if (context.target.capabilities().shiftsLanes && type->getScalarSizeInBits() == 64)
            return isInTail() ? nullptr : byLongDivision();
        context.report(operation, LaneByLaneDivision);
        return nullptr;
    }

    unsigned significantBits(Value *value) {
        return isSigned ? ranges.of(value).getMinSignedBits() : ranges.of(value).getActiveBits();
    }

    /// Where work on `value` alone leaves as many loops as it can.
    Instruction *placeOutsideLoops(Value *value) const {
        Instruction *place = &operation;
        for (const Loop *loop = loops.getLoopFor(operation.getParent());
             loop && loop->isLoopInvariant(value) && loop->getLoopPredecessor(); loop = loop->getParentLoop())
            place = loop->getLoopPredecessor()->getTerminator();
        return place;
    }

    Value *byMultiplying(Value *scalar, Instruction *outside) {
        context.remark(operation, DivisionByMultiplying);
        // There is no multiplication of bytes.
        IntegerType *element = builder.getIntNTy(std::max(16U, type->getScalarSizeInBits()));
        const unsigned bits = element->getBitWidth();
        const auto constant = [&](unsigned value) { return ConstantInt::get(element, value); };

        IRBuilder<TargetFolder> setup(outside->getContext(), TargetFolder(outside->getDataLayout()));
        setup.SetInsertPoint(outside);
        if (!isa<ConstantInt>(scalar))
            scalar = setup.CreateFreeze(scalar);
        Value *by = setup.CreateBinaryIntrinsic(Intrinsic::umax, magnitude(setup, scalar, element), constant(1));
        Value *below = setup.CreateSub(by, constant(1));
        Value *log =
            setup.CreateSub(constant(bits), setup.CreateBinaryIntrinsic(Intrinsic::ctlz, below, setup.getFalse()));
        Value *firstShift = setup.CreateBinaryIntrinsic(Intrinsic::umin, log, constant(1));
        Value *secondShift = setup.CreateSub(log, firstShift);
        Value *excess = setup.CreateSub(setup.CreateShl(setup.CreateShl(constant(1), firstShift), secondShift), by);
        Value *factor = setup.CreateAdd(emitFraction(setup, excess, by), constant(1));
        const auto splat = [&](Value *value) { return setup.CreateVectorSplat(type->getElementCount(), value); };

        Value *value = magnitude(builder, dividend, element);
        Value *high = multiplyHigh(builder, value, splat(factor));
        Value *rest = builder.CreateLShr(builder.CreateSub(value, high), splat(firstShift));
        Value *quotient = signedQuotient(builder.CreateLShr(builder.CreateAdd(high, rest), splat(secondShift)));
        // In this form, `x / n * n + x % n` folds to `x`.
        return isRemainder ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor)) : quotient;
    }

    /// The operation's result, from the division of the magnitudes.
    Value *withSign(const Divided &sizes) {
        return isRemainder ? withSignOf(dividend, sizes.remainder) : signedQuotient(sizes.quotient);
    }

    Value *signedQuotient(Value *size) { return withSignOf(builder.CreateXor(dividend, divisor), size); }

    Value *withSignOf(Value *source, Value *size) {
        size = builder.CreateZExtOrTrunc(size, type);
        if (!isSigned)
            return size;
        Value *sign = builder.CreateAShr(source, type->getScalarSizeInBits() - 1);
        return builder.CreateSub(builder.CreateXor(size, sign), sign);
    }

    /// The absolute value of an operand, as an unsigned `element`.
    Value *magnitude(IRBuilderBase &at, Value *value, Type *element) const {
        value = at.CreateIntCast(value, value->getType()->getWithNewType(element), isSigned);
        return isSigned ? at.CreateBinaryIntrinsic(Intrinsic::abs, value, at.getFalse()) : value;
    }

    /// `numerator * 2^bits / denominator`, where the numerator is the smaller.
    static Value *emitFraction(IRBuilderBase &setup, Value *numerator, Value *denominator) {
        Type *element = numerator->getType();
        const unsigned bits = element->getScalarSizeInBits();
        if (bits < 64 || isa<Constant>(denominator)) {
            Type *doubled = setup.getIntNTy(2 * bits);
            return setup.CreateTrunc(setup.CreateUDiv(setup.CreateShl(setup.CreateZExt(numerator, doubled), bits),
                                                      setup.CreateZExt(denominator, doubled)),
                                     element);
        }
        return callBuiltin(setup, Builtin::Fraction, element, {numerator, denominator});
    }

    /// Each product with the reciprocal gives 19 more bits of the quotient, and never too much.
    Value *byReciprocal(unsigned bits) {
        context.remark(operation, DivisionByReciprocal);
        Type *word = builder.getInt32Ty();
        IRBuilder<> setup(placeOutsideLoops(divisor));
        // Lanes that are off may hold anything, which must not reach the conversion.
        Value *by = setup.CreateFreeze(magnitude(setup, divisor, word));
        if (bits <= kFloatPrecision)
            by = setup.CreateAnd(by, maskTrailingOnes<std::uint32_t>(kFloatPrecision));
        by = setup.CreateBinaryIntrinsic(Intrinsic::umax, by, ConstantInt::get(by->getType(), 1));
        Value *reciprocal = emitReciprocal(setup, by, bits);

        Value *rest = magnitude(builder, dividend, word);
        Value *quotient = nullptr;
        for (unsigned steps = significantBits(dividend) <= kBitsOfOneStep ? 1 : 2; steps > 0; --steps) {
            Value *part = multiplyHigh(builder, rest, reciprocal);
            quotient = quotient ? builder.CreateAdd(quotient, part) : part;
            rest = builder.CreateSub(rest, builder.CreateMul(part, by));
        }
        // The reciprocal's last unit weighs twice as much on a dividend above 2^31.
        for (unsigned corrections = !isSigned && bits == 32 ? 2 : 1; corrections > 0; --corrections) {
            quotient = builder.CreateAdd(quotient, builder.CreateZExt(builder.CreateICmpUGE(rest, by), by->getType()));
            rest = builder.CreateBinaryIntrinsic(Intrinsic::umin, rest, builder.CreateSub(rest, by));
        }
        return withSign({quotient, rest});
    }

    /// The few lanes of a tail are done sooner by the scalar instruction.
    bool isInTail() const {
        const std::optional<Blend> guard = matchBlend(operation.getOperand(1));
        return guard && match(guard->off, m_One()) && prefixLength(guard->mask);
    }

    Value *byLongDivision() {
        context.remark(operation, DivisionByReciprocal);
        IRBuilder<> setup(placeOutsideLoops(divisor));
        const unsigned divisorBits = significantBits(divisor);
        // The back end saves products if it sees the extension.
        Value *size = setup.CreateFreeze(magnitude(setup, divisor, setup.getIntNTy(divisorBits <= 32 ? 32 : 64)));
        const LongDivisor by(setup, setup.CreateZExt(size, type), divisorBits, context.target);
        return withSign(
            by.divide(builder, magnitude(builder, dividend, type->getElementType()), significantBits(dividend)));
    }

    BinaryOperator &operation;
    const LoopInfo &loops;
    Ranges &ranges;
    const PassContext &context;
    IRBuilder<> builder;
    FixedVectorType *const type;
    Value *const dividend;
    Value *divisor;
    const bool isSigned;
    const bool isRemainder;
};

/// In the tail of a `foreach`, only the lanes that are on need divide. Returns null for any other division.
Value *divideTailByLanes(BinaryOperator &division) {
    const std::optional<Blend> guard = matchBlend(division.getOperand(1));
    if (!guard || !match(guard->off, m_One()) || !prefixLength(guard->mask))
        return nullptr;
    IRBuilder<> builder(&division);
    Value *dividend = division.getOperand(0);
    Value *results = emitLaneLoop(builder, guard->mask, division.getType(), [&](Value *lane) {
        Value *left = builder.CreateExtractElement(dividend, lane);
        return builder.CreateBinOp(division.getOpcode(), left, builder.CreateExtractElement(guard->on, lane));
    });
    const bool isRemainder = division.getOpcode() == Instruction::SRem || division.getOpcode() == Instruction::URem;
    return isRemainder ? results : builder.CreateSelect(guard->mask, results, dividend);
}

/// The back end pads other vectors with whatever a register holds, and converting that could raise an exception.
bool fillsRegisters(unsigned lanes) {
    return lanes >= 4 && has_single_bit(lanes);
}

} // namespace

bool expandDivision(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<BinaryOperator *> divisions;
    for (Instruction &instruction : instructions(function))
        if (instruction.isIntDivRem() && fillsRegisters(lanesOf(&instruction)) &&
            instruction.getType()->getScalarSizeInBits() <= 64)
            divisions.push_back(cast<BinaryOperator>(&instruction));

    Ranges &ranges = get<Ranges>(function, analyses);
    SmallVector<Instruction *> replaced;
    for (BinaryOperator *division : divisions) {
        if (Value *result = Division(*division, analyses.getResult<LoopAnalysis>(function), ranges, context).expand()) {
            division->replaceAllUsesWith(result);
            replaced.push_back(division);
        }
    }
    // These split blocks, so they come after the last use of the loop analysis.
    for (BinaryOperator *division : divisions) {
        if (Value *result = division->use_empty() ? nullptr : divideTailByLanes(*division)) {
            division->replaceAllUsesWith(result);
            replaced.push_back(division);
        }
    }
    for (Instruction *division : replaced)
        division->eraseFromParent();
    return !replaced.empty();
}

} // namespace weft::transform::arithmetic
