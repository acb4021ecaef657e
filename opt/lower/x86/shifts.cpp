// quiet-shifts: below AVX2, keeps a shift to the left by a varying count from raising a floating-point exception.
//
//     shl x, k   =>   -x * fptosi(-2^(k & 31))
//
// The back end multiplies by a power of two that it converts from a float. That is invalid for 2^31, and inexact or
// invalid for the counts that lanes which are off may hold. -2^31 does fit.
#include "opt/analysis/registry.h"
#include "opt/lower/x86/passes.h"

namespace weft::lower::x86 {

using namespace llvm;

namespace {

Value *reducedCount(IRBuilderBase &builder, Value *count) {
    return builder.CreateAnd(builder.CreateFreeze(count), count->getType()->getScalarSizeInBits() - 1);
}

Value *shiftLeft(IRBuilderBase &builder, Value *value, Value *count) {
    constexpr std::uint32_t kMinusOne = 0xbf800000;
    Type *type = value->getType();
    Value *bits = builder.CreateAdd(builder.CreateShl(count, 23), ConstantInt::get(type, kMinusOne));
    Value *power = builder.CreateFPToSI(builder.CreateBitCast(bits, type->getWithNewType(builder.getFloatTy())), type);
    return builder.CreateMul(builder.CreateNeg(value), power);
}

Value *funnelShift(IRBuilderBase &builder, IntrinsicInst &funnel) {
    Value *high = funnel.getArgOperand(0);
    Value *low = funnel.getArgOperand(1);
    Value *count = reducedCount(builder, funnel.getArgOperand(2));
    Value *rest = builder.CreateXor(count, 31);
    if (funnel.getIntrinsicID() == Intrinsic::fshl)
        return builder.CreateOr(shiftLeft(builder, high, count), builder.CreateLShr(builder.CreateLShr(low, 1), rest));
    return builder.CreateOr(shiftLeft(builder, builder.CreateShl(high, 1), rest), builder.CreateLShr(low, count));
}

} // namespace

bool quietShifts(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (context.target.has("avx2"))
        return false;
    bool changed = false;
    for (Instruction &shift : make_early_inc_range(instructions(function))) {
        auto *funnel = dyn_cast<IntrinsicInst>(&shift);
        const unsigned bits = shift.getType()->getScalarSizeInBits();
        const bool isFunnel = funnel && is_contained({Intrinsic::fshl, Intrinsic::fshr}, funnel->getIntrinsicID());
        if (!shift.getType()->isVectorTy() ||
            !(isFunnel ? bits == 32 : shift.getOpcode() == Instruction::Shl && bits <= 32))
            continue;
        // At -O0 the back end does not look for a splat in another block.
        Value *count = shift.getOperand(isFunnel ? 2 : 1);
        if (isa<Constant>(count) || (getSplatValue(count) && context.settings.optLevel > 0))
            continue;
        IRBuilder<> builder(&shift);
        changed = true;
        if (bits < 32) {
            shift.setOperand(1, reducedCount(builder, count));
            continue;
        }
        shift.replaceAllUsesWith(isFunnel ? funnelShift(builder, *funnel)
                                          : shiftLeft(builder, shift.getOperand(0), reducedCount(builder, count)));
        shift.eraseFromParent();
    }
    return changed;
}

} // namespace weft::lower::x86
