// x86 has no vector instruction for integer division, so LLVM divides lane by lane. This pass does it in vectors.
//
//   by a uniform value that a loop keeps    a multiplication and shifts, whose constants are worked out before the loop
//                                           (Granlund and Montgomery's round-up method)
//   otherwise, up to 32 bits                in floating point with enough precision to be exact, and by a reciprocal if
//                                           a loop keeps the divisor
//
// None of these can trap, so a divisor's blend with 1 for the lanes that are off moves to the result.
#include "opt/arithmetic/passes.h"
#include "opt/masks/mask_ir.h"
#include "opt/memory/ranges.h"
#include "opt/memory/remark.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(DivisionByMultiplying, Remark, "division by a uniform value became a multiplication");
WEFT_DIAGNOSTIC(DivisionInFloatingPoint, Remark, "integer division is done exactly in {0}", StringRef);
WEFT_DIAGNOSTIC(LaneByLaneDivision, Performance,
                "this division goes lane by lane: its operands have 64 bits and the divisor is varying");

constexpr unsigned kFloatPrecision = 24;

class Division {
public:
    Division(BinaryOperator &operation, const LoopInfo &loops, Ranges &ranges, const PassContext &context)
        : operation(operation), loops(loops), ranges(ranges), context(context), builder(&operation),
          type(cast<FixedVectorType>(operation.getType())), dividend(operation.getOperand(0)),
          divisor(operation.getOperand(1)),
          isSigned(operation.getOpcode() == Instruction::SDiv || operation.getOpcode() == Instruction::SRem) {}

    /// The value that replaces the operation, or null.
    Value *expand() {
        const std::optional<Blend> guard = matchBlend(divisor);
        if (guard && match(guard->off, m_One()))
            divisor = guard->on;
        else if (isa<Constant>(divisor))
            return nullptr;
        Value *quotient = emitQuotient();
        if (!quotient)
            return nullptr;
        const bool isRemainder =
            operation.getOpcode() == Instruction::SRem || operation.getOpcode() == Instruction::URem;
        Value *result = isRemainder ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor)) : quotient;
        return divisor == operation.getOperand(1) ? result : byOneWhereOff(*guard, result, isRemainder);
    }

private:
    /// The blend may be the program's own, so the lanes that it sets to 1 keep their results.
    Value *byOneWhereOff(const Blend &guard, Value *result, bool isRemainder) {
        return builder.CreateSelect(guard.mask, result, isRemainder ? Constant::getNullValue(type) : dividend);
    }

    Value *emitQuotient() {
        const unsigned bits = std::max(significantBits(dividend), significantBits(divisor));
        if (Value *scalar = getSplatValue(divisor)) {
            Instruction *outside = placeOutsideLoops(scalar);
            if (outside != &operation || bits > 32 || isa<Constant>(scalar))
                return byMultiplying(scalar, outside);
        }
        if (bits <= 32)
            return inFloatingPoint(bits);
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
        remark(context, operation, DivisionByMultiplying);
        // There is no multiplication of bytes.
        IntegerType *element = builder.getIntNTy(std::max(16U, type->getScalarSizeInBits()));
        const unsigned bits = element->getBitWidth();
        const auto constant = [&](unsigned value) { return ConstantInt::get(element, value); };
        const auto magnitude = [&](IRBuilderBase &at, Value *value) {
            value = at.CreateIntCast(value, value->getType()->getWithNewType(element), isSigned);
            return isSigned ? at.CreateBinaryIntrinsic(Intrinsic::abs, value, at.getFalse()) : value;
        };

        IRBuilder<> setup(outside);
        Value *by =
            setup.CreateBinaryIntrinsic(Intrinsic::umax, magnitude(setup, setup.CreateFreeze(scalar)), constant(1));
        Value *below = setup.CreateSub(by, constant(1));
        Value *log =
            setup.CreateSub(constant(bits), setup.CreateBinaryIntrinsic(Intrinsic::ctlz, below, setup.getFalse()));
        Value *firstShift = setup.CreateBinaryIntrinsic(Intrinsic::umin, log, constant(1));
        Value *secondShift = setup.CreateSub(log, firstShift);
        Value *excess = setup.CreateSub(setup.CreateShl(setup.CreateShl(constant(1), firstShift), secondShift), by);
        Value *factor = setup.CreateAdd(emitFraction(setup, excess, by), constant(1));
        const auto splat = [&](Value *value) { return setup.CreateVectorSplat(type->getElementCount(), value); };

        Value *value = magnitude(builder, dividend);
        Value *high = multiplyHigh(setup, value, factor);
        Value *rest = builder.CreateLShr(builder.CreateSub(value, high), splat(firstShift));
        Value *quotient =
            builder.CreateTrunc(builder.CreateLShr(builder.CreateAdd(high, rest), splat(secondShift)), type);
        if (!isSigned)
            return quotient;
        Value *sign = builder.CreateAShr(builder.CreateXor(dividend, divisor), type->getScalarSizeInBits() - 1);
        return builder.CreateSub(builder.CreateXor(quotient, sign), sign);
    }

    /// The upper half of each lane's product with a scalar.
    Value *multiplyHigh(IRBuilderBase &setup, Value *value, Value *factor) {
        const unsigned bits = value->getType()->getScalarSizeInBits();
        const unsigned lanes = type->getNumElements();
        const bool goesByPairs = bits == 32 && lanes % 2 == 0;
        Value *factors = setup.CreateVectorSplat(goesByPairs ? lanes / 2 : lanes,
                                                 setup.CreateZExt(factor, setup.getIntNTy(2 * bits)));
        if (!goesByPairs) {
            Value *product = builder.CreateMul(builder.CreateZExt(value, factors->getType()), factors);
            return builder.CreateTrunc(builder.CreateLShr(product, bits), value->getType());
        }
        // `pmuludq` takes every other lane.
        Value *pairs = builder.CreateBitCast(builder.CreateFreeze(value), factors->getType());
        Value *even = builder.CreateMul(builder.CreateAnd(pairs, UINT32_MAX), factors);
        Value *odd = builder.CreateMul(builder.CreateLShr(pairs, 32), factors);
        SmallVector<int> upperHalves;
        for (const unsigned lane : seq(lanes))
            upperHalves.push_back(lane % 2 == 0 ? lane + 1 : lanes + lane);
        return builder.CreateShuffleVector(builder.CreateBitCast(even, value->getType()),
                                           builder.CreateBitCast(odd, value->getType()), upperHalves);
    }

    /// `numerator * 2^bits / denominator`, where the numerator is the smaller.
    static Value *emitFraction(IRBuilderBase &setup, Value *numerator, Value *denominator) {
        Type *element = numerator->getType();
        const unsigned bits = element->getScalarSizeInBits();
        if (bits < 64) {
            Type *doubled = setup.getIntNTy(2 * bits);
            return setup.CreateTrunc(setup.CreateUDiv(setup.CreateShl(setup.CreateZExt(numerator, doubled), bits),
                                                      setup.CreateZExt(denominator, doubled)),
                                     element);
        }
        // For 128 bits LLVM would call a function of libgcc.
        auto *signature = FunctionType::get(StructType::get(element, element), {element, element, element}, false);
        InlineAsm *divide =
            InlineAsm::get(signature, "divq $4", "={ax},={dx},0,1,r,~{flags}", /*hasSideEffects=*/false);
        CallInst *call = setup.CreateCall(divide, {setup.getInt64(0), numerator, denominator});
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
        return setup.CreateExtractValue(call, 0);
    }

    /// A quotient that is not whole is at least 1 / divisor from the next, which is more than rounding moves it.
    Value *inFloatingPoint(unsigned bits) {
        const bool isFloat = bits <= kFloatPrecision;
        remark(context, operation, DivisionInFloatingPoint, isFloat ? "float" : "double");
        Type *real = type->getWithNewType(isFloat ? builder.getFloatTy() : builder.getDoubleTy());
        Type *word = type->getWithNewBitWidth(32);
        const bool needsTopBit = !isSigned && bits == 32;
        const auto toReal = [&](IRBuilderBase &at, Value *value) {
            value = at.CreateIntCast(value, word, isSigned);
            return needsTopBit ? at.CreateUIToFP(value, real) : at.CreateSIToFP(value, real);
        };

        Value *quotient = nullptr;
        if (Instruction *outside = placeOutsideLoops(divisor); outside != &operation && (bits <= 16 || !isFloat)) {
            // Slightly too large, so that a whole quotient never comes out just below itself.
            IRBuilder<> setup(outside);
            Value *reciprocal =
                setup.CreateFDiv(ConstantFP::get(real, isFloat ? 1 + 0x1p-20 : 1 + 0x1p-40), toReal(setup, divisor));
            quotient = builder.CreateFMul(toReal(builder, dividend), reciprocal);
        } else {
            quotient = builder.CreateFDiv(toReal(builder, dividend), toReal(builder, divisor));
        }
        // -2^31 / -1 is defined for operands that only happen to fit 32 bits.
        if (isSigned && bits == 32 && type->getScalarSizeInBits() > 32)
            return builder.CreateFPToSI(quotient, type);
        return builder.CreateIntCast(
            needsTopBit ? builder.CreateFPToUI(quotient, word) : builder.CreateFPToSI(quotient, word), type, isSigned);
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
};

} // namespace

bool expandDivision(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<BinaryOperator *> divisions;
    for (Instruction &instruction : instructions(function))
        if (instruction.isIntDivRem() && instruction.getType()->isVectorTy() &&
            instruction.getType()->getScalarSizeInBits() <= 64)
            divisions.push_back(cast<BinaryOperator>(&instruction));

    Ranges ranges;
    SmallVector<Instruction *> replaced;
    for (BinaryOperator *division : divisions) {
        if (Value *result = Division(*division, analyses.getResult<LoopAnalysis>(function), ranges, context).expand()) {
            division->replaceAllUsesWith(result);
            replaced.push_back(division);
        }
    }
    for (Instruction *division : replaced)
        division->eraseFromParent();
    return !replaced.empty();
}

} // namespace weft
