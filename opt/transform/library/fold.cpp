// Folds and combines high-level builtins while each is still one operation.
//
//     abs(-x)                     =>  abs(x)
//     clamp(clamp(x, a, b), a, b) =>  clamp(x, a, b)
//     any(splat c)                =>  c
//     pow(x, 3)                   =>  x * x * x
//     log(2)                      =>  0.693...
//
// Each rewrite keeps C's special cases and the 3.5 ULP bound, which is why exp(log(x)) stays. Those of the maths
// functions can change the last bit, so --opt=reproducible does without them.
#include "opt/analysis/registry.h"
#include "opt/ir/expansion.h"
#include "opt/ir/vectors.h"
#include "opt/transform/library/high_level.h"
#include "opt/transform/library/passes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace weft::transform::library {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The roundings of a higher power could add up to more than 3.5 ULP.
constexpr unsigned kHighestPowerByProducts = 5;

long double evaluate(Builtin builtin, ArrayRef<long double> operands) {
    switch (builtin) {
    case Builtin::Exp:
        return std::exp(operands[0]);
    case Builtin::Log:
        return std::log(operands[0]);
    case Builtin::Log10:
        return std::log10(operands[0]);
    default:
        return std::pow(operands[0], operands[1]);
    }
}

Constant *foldMathsOfConstants(CallInst &call, Builtin builtin) {
    SmallVector<Constant *> results;
    for (unsigned lane = 0; lane < lanesOf(&call); ++lane) {
        SmallVector<long double, 2> operands;
        for (Value *operand : drop_end(call.args())) {
            auto *constant = dyn_cast<Constant>(operand);
            if (constant && constant->getType()->isVectorTy())
                constant = constant->getAggregateElement(lane);
            const auto *number = dyn_cast_or_null<ConstantFP>(constant);
            if (!number)
                return nullptr;
            operands.push_back(number->getValueAPF().convertToDouble());
        }
        results.push_back(
            ConstantFP::get(call.getType()->getScalarType(), static_cast<double>(evaluate(builtin, operands))));
    }
    return call.getType()->isVectorTy() ? ConstantVector::get(results) : results.front();
}

Value *powerByProducts(IRBuilderBase &builder, Value *base, unsigned exponent) {
    if (exponent <= 1)
        return exponent == 1 ? base : ConstantFP::get(base->getType(), 1);
    Value *root = powerByProducts(builder, base, exponent / 2);
    Value *square = builder.CreateFMul(root, root);
    return exponent % 2 == 1 ? builder.CreateFMul(square, base) : square;
}

/// Unlike sqrt, pow gives +0 for -0 and +infinity for -infinity.
Value *powerOfOneHalf(IRBuilderBase &builder, Value *base) {
    Value *isLowest = builder.CreateFCmpOEQ(base, ConstantFP::getInfinity(base->getType(), /*Negative=*/true));
    Value *root = builder.CreateSelect(isLowest, base, builder.CreateUnaryIntrinsic(Intrinsic::sqrt, base));
    return builder.CreateUnaryIntrinsic(Intrinsic::fabs, root);
}

Value *foldPower(IRBuilderBase &builder, Value *base, Value *exponent) {
    if (match(base, m_FPOne()))
        return base;
    if (match(exponent, m_SpecificFP(0.5)))
        return powerOfOneHalf(builder, base);
    if (match(exponent, m_SpecificFP(-1)))
        return builder.CreateFDiv(ConstantFP::get(base->getType(), 1), base);
    for (unsigned power = 0; power <= kHighestPowerByProducts; ++power)
        if (match(exponent, m_SpecificFP(power)))
            return powerByProducts(builder, base, power);
    return nullptr;
}

/// Expands a call whose operands are all constant, and works the expansion out.
Value *foldByExpansion(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    if (!all_of(call.args(), IsaPred<Constant>))
        return nullptr;
    SmallVector<Instruction *> made;
    IRBuilder<ConstantFolder, IRBuilderCallbackInserter> recorder(
        builder.getContext(), ConstantFolder(),
        IRBuilderCallbackInserter([&](Instruction *added) { made.push_back(added); }));
    recorder.SetInsertPoint(&call);
    const WeakTrackingVH result = expandHighLevel(recorder, call, builtin, context);
    for (Instruction *instruction : made) {
        if (Constant *folded = ConstantFoldInstruction(instruction, call.getDataLayout())) {
            instruction->replaceAllUsesWith(folded);
            instruction->eraseFromParent();
        }
    }
    return result;
}

Value *foldAbs(IRBuilderBase &builder, CallInst &call, const PassContext &context) {
    Value *operand = call.getArgOperand(0);
    Value *negated = nullptr;
    if (asBuiltinCall(operand, Builtin::Abs))
        return operand;
    if (match(operand, m_CombineOr(m_FNeg(m_Value(negated)), m_Neg(m_Value(negated)))))
        return callBuiltin(builder, Builtin::Abs, call.getType(), negated);
    return foldByExpansion(builder, call, Builtin::Abs, context);
}

Value *foldAny(IRBuilderBase &builder, Value *mask) {
    if (Value *same = getSplatValue(mask))
        return same;
    const auto *constant = dyn_cast<Constant>(mask);
    return constant ? builder.getInt1(!constant->isNullValue()) : nullptr;
}

Value *foldClamp(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    CallInst *inner = asBuiltinCall(call.getArgOperand(0), builtin);
    if (inner && inner->getArgOperand(1) == call.getArgOperand(1) && inner->getArgOperand(2) == call.getArgOperand(2))
        return inner;
    return foldByExpansion(builder, call, builtin, context);
}

/// Whether the function that `guard` serves is applied to all lanes of its operand too, so that the two calls can be
/// one.
bool isAlsoUnguarded(const CallInst &guard) {
    const auto *guarded = guard.hasOneUse() ? dyn_cast<CallInst>(guard.user_back()) : nullptr;
    return guarded && any_of(guard.getArgOperand(0)->users(), [&](const User *other) {
               return isa<CallInst>(other) && cast<CallInst>(other)->getCalledOperand() == guarded->getCalledOperand();
           });
}

Value *fold(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    switch (builtin) {
    case Builtin::Abs:
        return foldAbs(builder, call, context);
    case Builtin::Any:
        return foldAny(builder, call.getArgOperand(0));
    case Builtin::SignedClamp:
    case Builtin::UnsignedClamp:
    case Builtin::FloatClamp:
        return foldClamp(builder, call, builtin, context);
    case Builtin::Lerp:
    case Builtin::SignedDot:
    case Builtin::UnsignedDot:
    case Builtin::FloatDot:
    case Builtin::Length:
        return foldByExpansion(builder, call, builtin, context);
    case Builtin::Exp:
    case Builtin::Log:
    case Builtin::Log10:
        return context.settings.reproducible ? nullptr : foldMathsOfConstants(call, builtin);
    case Builtin::Pow: {
        if (context.settings.reproducible)
            return nullptr;
        if (Constant *folded = foldMathsOfConstants(call, builtin))
            return folded;
        // Products have no slow path.
        const CallInst *guard = asBuiltinCall(call.getArgOperand(0), Builtin::OneWhereOff);
        return foldPower(builder, (guard ? guard : &call)->getArgOperand(0), call.getArgOperand(1));
    }
    case Builtin::OneWhereOff: {
        // Without the guard, a call on what is the same in all lanes can be folded or hoisted, and a repeated one
        // shared.
        Value *operand = call.getArgOperand(0);
        return isa<Constant>(operand) || getSplatValue(operand) || match(call.getArgOperand(1), m_AllOnes()) ||
                       isAlsoUnguarded(call)
                   ? operand
                   : nullptr;
    }
    default:
        return nullptr;
    }
}

} // namespace

bool foldLibrary(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return replaceBuiltinCalls(function, context, fold);
}

} // namespace weft::transform::library
