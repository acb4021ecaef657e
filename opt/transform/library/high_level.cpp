// The primitives that `abs`, `any`, `clamp`, `lerp`, `dot` and `length` stand for.
#include "opt/transform/library/high_level.h"

#include "opt/ir/vectors.h"
#include "opt/transform/arithmetic/contract.h"

namespace weft::transform::library {
namespace {

using namespace llvm;

/// A NaN gives `low`, as with `maxps` and then `minps`.
Value *clampFloat(IRBuilderBase &builder, Value *value, Value *low, Value *high) {
    Value *raised = builder.CreateSelect(builder.CreateFCmpOGT(value, low), value, low);
    return builder.CreateSelect(builder.CreateFCmpOLT(raised, high), raised, high);
}

/// Exact at both ends, which `from + fraction * (to - from)` is not.
Value *interpolate(IRBuilderBase &builder, Value *from, Value *to, Value *fraction, const PassContext &context) {
    Value *left = arithmetic::createMultiplyAdd(builder, builder.CreateFNeg(fraction), from, from, context);
    return arithmetic::createMultiplyAdd(builder, fraction, to, left, context);
}

/// A uniform short vector is an LLVM vector, and a varying one an array of them.
SmallVector<Value *> elementsOf(IRBuilderBase &builder, Value *shortVector) {
    SmallVector<Value *> elements;
    if (auto *array = dyn_cast<ArrayType>(shortVector->getType())) {
        for (unsigned index = 0; index < array->getNumElements(); ++index)
            elements.push_back(builder.CreateExtractValue(shortVector, index));
    } else {
        for (unsigned index = 0; index < lanesOf(shortVector); ++index)
            elements.push_back(builder.CreateExtractElement(shortVector, index));
    }
    return elements;
}

/// Integer sums wrap, so signed and unsigned ones are alike.
Value *dotProduct(IRBuilderBase &builder, Value *left, Value *right, const PassContext &context) {
    const SmallVector<Value *> leftElements = elementsOf(builder, left);
    const SmallVector<Value *> rightElements = left == right ? leftElements : elementsOf(builder, right);
    Value *sum = nullptr;
    for (auto [a, b] : zip_equal(leftElements, rightElements)) {
        if (a->getType()->isFPOrFPVectorTy()) {
            sum = sum ? arithmetic::createMultiplyAdd(builder, a, b, sum, context) : builder.CreateFMul(a, b);
        } else {
            Value *product = builder.CreateMul(a, b);
            sum = sum ? builder.CreateAdd(sum, product) : product;
        }
    }
    return sum;
}

} // namespace

Value *expandHighLevel(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
    const auto clampInteger = [&](Intrinsic::ID max, Intrinsic::ID min) {
        return builder.CreateBinaryIntrinsic(min, builder.CreateBinaryIntrinsic(max, operand(0), operand(1)),
                                             operand(2));
    };
    switch (builtin) {
    case Builtin::Abs:
        if (call.getType()->isFPOrFPVectorTy())
            return builder.CreateUnaryIntrinsic(Intrinsic::fabs, operand(0));
        return builder.CreateBinaryIntrinsic(Intrinsic::abs, operand(0), builder.getFalse());
    case Builtin::Any:
        return builder.CreateIsNotNull(callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), operand(0)));
    case Builtin::SignedClamp:
        return clampInteger(Intrinsic::smax, Intrinsic::smin);
    case Builtin::UnsignedClamp:
        return clampInteger(Intrinsic::umax, Intrinsic::umin);
    case Builtin::FloatClamp:
        return clampFloat(builder, operand(0), operand(1), operand(2));
    case Builtin::Lerp:
        return interpolate(builder, operand(0), operand(1), operand(2), context);
    case Builtin::SignedDot:
    case Builtin::UnsignedDot:
    case Builtin::FloatDot:
        return dotProduct(builder, operand(0), operand(1), context);
    case Builtin::Length:
        return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, dotProduct(builder, operand(0), operand(0), context));
    default:
        return nullptr;
    }
}

} // namespace weft::transform::library
