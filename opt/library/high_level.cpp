// The primitives that `abs`, `any`, `clamp`, `lerp`, `dot` and `length` stand for.
#include "opt/library/expansion.h"

namespace weft {
namespace {

using namespace llvm;

Value *contracted(Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value))
        instruction->setHasAllowContract(true);
    return value;
}

/// A NaN gives `low`, as with `maxps` and then `minps`.
Value *clampFloat(IRBuilderBase &builder, Value *value, Value *low, Value *high) {
    Value *raised = builder.CreateSelect(builder.CreateFCmpOGT(value, low), value, low);
    return builder.CreateSelect(builder.CreateFCmpOLT(raised, high), raised, high);
}

/// Exact at both ends, which `from + fraction * (to - from)` is not.
Value *interpolate(IRBuilderBase &builder, Value *from, Value *to, Value *fraction) {
    Value *left = contracted(builder.CreateFSub(from, contracted(builder.CreateFMul(fraction, from))));
    return contracted(builder.CreateFAdd(contracted(builder.CreateFMul(fraction, to)), left));
}

/// A uniform short vector is an LLVM vector, and a varying one an array of them.
SmallVector<Value *> elementsOf(IRBuilderBase &builder, Value *shortVector) {
    SmallVector<Value *> elements;
    if (auto *array = dyn_cast<ArrayType>(shortVector->getType())) {
        for (unsigned index = 0; index < array->getNumElements(); ++index)
            elements.push_back(builder.CreateExtractValue(shortVector, index));
    } else {
        for (unsigned index = 0; index < laneCount(shortVector); ++index)
            elements.push_back(builder.CreateExtractElement(shortVector, index));
    }
    return elements;
}

/// Integer sums wrap, so signed and unsigned ones are alike.
Value *dotProduct(IRBuilderBase &builder, Value *left, Value *right) {
    const SmallVector<Value *> leftElements = elementsOf(builder, left);
    const SmallVector<Value *> rightElements = left == right ? leftElements : elementsOf(builder, right);
    Value *sum = nullptr;
    for (auto [a, b] : zip_equal(leftElements, rightElements)) {
        if (a->getType()->isFPOrFPVectorTy()) {
            Value *product = contracted(builder.CreateFMul(a, b));
            sum = sum ? contracted(builder.CreateFAdd(sum, product)) : product;
        } else {
            Value *product = builder.CreateMul(a, b);
            sum = sum ? builder.CreateAdd(sum, product) : product;
        }
    }
    return sum;
}

} // namespace

Value *expandHighLevel(IRBuilderBase &builder, CallInst &call, Builtin builtin) {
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
        return interpolate(builder, operand(0), operand(1), operand(2));
    case Builtin::SignedDot:
    case Builtin::UnsignedDot:
    case Builtin::FloatDot:
        return dotProduct(builder, operand(0), operand(1));
    case Builtin::Length:
        return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, dotProduct(builder, operand(0), operand(0)));
    default:
        return nullptr;
    }
}

} // namespace weft
