// Expands the builtins whose instructions depend on the target, and answers the questions that the maths
// functions ask about their arguments.
//
//     __ispc_rcp_estimate(<16 x float>)  =>  four rcpps on SSE, two on AVX, one vrcp14ps on AVX-512
#include "opt/analysis/registry.h"
#include "opt/ir/expansion.h"
#include "opt/lower/x86/encodings.h"
#include "opt/lower/x86/passes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(BuiltinNeedsAvx512, Error, "'__ispc_{0}' needs AVX-512, which target '{1}' does not have", StringRef,
                StringRef);

WEFT_DIAGNOSTIC(DotNeedsConstant, Error, "the last argument of '__ispc_dot' must be a constant");

constexpr Encoding kReciprocal[] = {
    {32, 128, "sse2", Intrinsic::x86_sse_rcp_ps},
    {32, 256, "avx", Intrinsic::x86_avx_rcp_ps_256},
    {32, 128, "avx512f", Intrinsic::x86_avx512_rcp14_ps_128},
    {32, 256, "avx512f", Intrinsic::x86_avx512_rcp14_ps_256},
    {32, 512, "avx512f", Intrinsic::x86_avx512_rcp14_ps_512},
    {64, 128, "avx512f", Intrinsic::x86_avx512_rcp14_pd_128},
    {64, 256, "avx512f", Intrinsic::x86_avx512_rcp14_pd_256},
    {64, 512, "avx512f", Intrinsic::x86_avx512_rcp14_pd_512},
};

constexpr Encoding kReciprocalRoot[] = {
    {32, 128, "sse2", Intrinsic::x86_sse_rsqrt_ps},
    {32, 256, "avx", Intrinsic::x86_avx_rsqrt_ps_256},
    {32, 128, "avx512f", Intrinsic::x86_avx512_rsqrt14_ps_128},
    {32, 256, "avx512f", Intrinsic::x86_avx512_rsqrt14_ps_256},
    {32, 512, "avx512f", Intrinsic::x86_avx512_rsqrt14_ps_512},
    {64, 128, "avx512f", Intrinsic::x86_avx512_rsqrt14_pd_128},
    {64, 256, "avx512f", Intrinsic::x86_avx512_rsqrt14_pd_256},
    {64, 512, "avx512f", Intrinsic::x86_avx512_rsqrt14_pd_512},
};

constexpr Encoding kScale[] = {
    {32, 128, "avx512f", Intrinsic::x86_avx512_mask_scalef_ps_128},
    {32, 256, "avx512f", Intrinsic::x86_avx512_mask_scalef_ps_256},
    {32, 512, "avx512f", Intrinsic::x86_avx512_mask_scalef_ps_512},
    {64, 128, "avx512f", Intrinsic::x86_avx512_mask_scalef_pd_128},
    {64, 256, "avx512f", Intrinsic::x86_avx512_mask_scalef_pd_256},
    {64, 512, "avx512f", Intrinsic::x86_avx512_mask_scalef_pd_512},
};

constexpr Encoding kExponent[] = {
    {32, 128, "avx512f", Intrinsic::x86_avx512_mask_getexp_ps_128},
    {32, 256, "avx512f", Intrinsic::x86_avx512_mask_getexp_ps_256},
    {32, 512, "avx512f", Intrinsic::x86_avx512_mask_getexp_ps_512},
    {64, 128, "avx512f", Intrinsic::x86_avx512_mask_getexp_pd_128},
    {64, 256, "avx512f", Intrinsic::x86_avx512_mask_getexp_pd_256},
    {64, 512, "avx512f", Intrinsic::x86_avx512_mask_getexp_pd_512},
};

constexpr Encoding kSignificand[] = {
    {32, 128, "avx512f", Intrinsic::x86_avx512_mask_getmant_ps_128},
    {32, 256, "avx512f", Intrinsic::x86_avx512_mask_getmant_ps_256},
    {32, 512, "avx512f", Intrinsic::x86_avx512_mask_getmant_ps_512},
    {64, 128, "avx512f", Intrinsic::x86_avx512_mask_getmant_pd_128},
    {64, 256, "avx512f", Intrinsic::x86_avx512_mask_getmant_pd_256},
    {64, 512, "avx512f", Intrinsic::x86_avx512_mask_getmant_pd_512},
};

constexpr Encoding kSumOfDifferences[] = {
    {32, 128, "sse2", Intrinsic::x86_sse2_psad_bw},
    {32, 256, "avx2", Intrinsic::x86_avx2_psad_bw},
    {32, 512, "avx512bw", Intrinsic::x86_avx512_psad_bw_512},
};

/// The immediate of vgetmantps: the interval [0.75, 1.5), a positive sign, and NaN for a negative operand.
constexpr unsigned kSignificandControl = 0b1111;

Value *createEstimate(IRBuilderBase &builder, const Target &target, Value *operand, bool ofRoot) {
    if (Value *result = applyInstruction(builder, target, ofRoot ? kReciprocalRoot : kReciprocal, operand))
        return result;
    return builder.CreateFDiv(ConstantFP::get(operand->getType(), 1),
                              ofRoot ? builder.CreateUnaryIntrinsic(Intrinsic::sqrt, operand) : operand);
}

/// For 128 bits LLVM would call a function of libgcc.
Value *createFraction(IRBuilderBase &builder, Value *numerator, Value *denominator) {
    Type *word = builder.getInt64Ty();
    auto *signature = FunctionType::get(StructType::get(word, word), {word, word, word}, false);
    InlineAsm *divide = InlineAsm::get(signature, "divq $4", "={ax},={dx},0,1,r,~{flags}", /*hasSideEffects=*/false);
    CallInst *call = builder.CreateCall(divide, {builder.getInt64(0), numerator, denominator});
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    return builder.CreateExtractValue(call, 0);
}

Value *storeRandomBits(IRBuilderBase &builder, const Target &target, Value *address) {
    if (!target.has("rdrnd"))
        return builder.getFalse();
    Value *outcome = builder.CreateIntrinsic(Intrinsic::x86_rdrand_64, {});
    builder.CreateStore(builder.CreateExtractValue(outcome, 0), address);
    return builder.CreateIsNotNull(builder.CreateExtractValue(outcome, 1));
}

bool isKnownUniform(Value *value) {
    if (auto *frozen = dyn_cast<FreezeInst>(value))
        value = frozen->getOperand(0);
    return !value->getType()->isVectorTy() || isSplatValue(value);
}

Value *expand(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    const Target &target = context.target;
    const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
    const auto onAvx512 = [&](ArrayRef<Encoding> encodings, ArrayRef<Value *> operands) {
        Value *result = applyInstruction(builder, target, encodings, operands);
        if (!result)
            context.report(call, BuiltinNeedsAvx512, infoOf(builtin).spelling, target.name);
        return result;
    };
    switch (builtin) {
    case Builtin::IsKnownUniform:
        return builder.getInt1(isKnownUniform(operand(0)));
    case Builtin::Permute:
        if (call.arg_size() == 2)
            return createPermute(builder, target, operand(0), operand(1));
        return createPermute(builder, target, concatenateVectors(builder, {operand(0), operand(1)}), operand(2));
    case Builtin::PackedStore:
        return expandPackedStore(builder, target, call);
    case Builtin::PackedLoad:
        return expandPackedLoad(builder, target, call);
    case Builtin::ReciprocalEstimate:
    case Builtin::ReciprocalRootEstimate:
        return createEstimate(builder, target, operand(0), builtin == Builtin::ReciprocalRootEstimate);
    case Builtin::Scale:
        return onAvx512(kScale, {operand(0), operand(1)});
    case Builtin::Exponent:
        return onAvx512(kExponent, operand(0));
    case Builtin::Significand:
        return onAvx512(kSignificand, {operand(0), builder.getInt32(kSignificandControl)});
    case Builtin::RandomBits:
        return storeRandomBits(builder, target, operand(0));
    case Builtin::Dot:
        if (const auto *form = dyn_cast<ConstantInt>(operand(3)))
            return createDot(builder, target, form->getZExtValue(), operand(0), operand(1), operand(2));
        context.report(call, DotNeedsConstant);
        return nullptr;
    case Builtin::SumOfDifferences:
        return applyInstruction(builder, target, kSumOfDifferences, {operand(0), operand(1)});
    case Builtin::Fraction:
        return createFraction(builder, operand(0), operand(1));
    default:
        return nullptr;
    }
}

} // namespace

bool expandForTarget(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return replaceBuiltinCalls(function, context, expand);
}

} // namespace weft::lower::x86
