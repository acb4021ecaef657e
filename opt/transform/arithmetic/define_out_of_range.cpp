// define-out-of-range: under --opt=reproducible, gives one result to the operations whose result is otherwise that of
// whichever instruction the target uses, or poison once the operands are known.
//
//     fptosi x to i32   =>   |x| < 2^31 ? fptosi x : INT_MIN
//     shl x, n          =>   n < 32 ? shl x, n : 0
//
// The results are those that the front end gives to constants.
#include "opt/transform/arithmetic/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

Constant *powerOfTwo(Type *type, unsigned exponent) {
    return ConstantFP::get(type, std::ldexp(1.0, static_cast<int>(exponent)));
}

Value *toSigned(IRBuilderBase &builder, Value *number, Type *type) {
    const unsigned bits = type->getScalarSizeInBits();
    Value *fits = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, number),
                                        powerOfTwo(number->getType(), bits - 1));
    return builder.CreateSelect(fits, builder.CreateFPToSI(number, type),
                                ConstantInt::get(type, APInt::getSignedMinValue(bits)));
}

/// What does not fit goes through an `int64`, and so wraps.
Value *toUnsigned(IRBuilderBase &builder, Value *number, Type *type) {
    Value *wrapped = builder.CreateTrunc(toSigned(builder, number, type->getWithNewBitWidth(64)), type);
    if (type->getScalarSizeInBits() < 64)
        return wrapped;
    Value *needsTopBit = builder.CreateAnd(builder.CreateFCmpOGE(number, powerOfTwo(number->getType(), 63)),
                                           builder.CreateFCmpOLT(number, powerOfTwo(number->getType(), 64)));
    return builder.CreateSelect(needsTopBit, builder.CreateFPToUI(number, type), wrapped);
}

/// A count that is negative or too great shifts every bit out.
Value *shiftByAnyCount(IRBuilderBase &builder, BinaryOperator &shift) {
    Type *type = shift.getType();
    Value *value = shift.getOperand(0);
    Value *count = shift.getOperand(1);
    const unsigned bits = type->getScalarSizeInBits();
    if (match(count, m_SpecificInt_ICMP(ICmpInst::ICMP_ULT, APInt(bits, bits))))
        return nullptr;
    Constant *last = ConstantInt::get(type, bits - 1);
    if (shift.getOpcode() == Instruction::AShr)
        return builder.CreateAShr(value, builder.CreateBinaryIntrinsic(Intrinsic::umin, count, last));
    return builder.CreateSelect(builder.CreateICmpULE(count, last),
                                builder.CreateBinOp(shift.getOpcode(), value, count), Constant::getNullValue(type));
}

Value *define(Instruction &instruction) {
    IRBuilder<> builder(&instruction);
    if (isa<FPToSIInst>(instruction))
        return toSigned(builder, instruction.getOperand(0), instruction.getType());
    if (isa<FPToUIInst>(instruction))
        return toUnsigned(builder, instruction.getOperand(0), instruction.getType());
    return instruction.isShift() ? shiftByAnyCount(builder, cast<BinaryOperator>(instruction)) : nullptr;
}

} // namespace

bool defineOutOfRange(Function &function, FunctionAnalysisManager &, const PassContext &) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (Value *defined = define(instruction)) {
            instruction.replaceAllUsesWith(defined);
            instruction.eraseFromParent();
        }
    }
    return true;
}

} // namespace weft::transform::arithmetic
