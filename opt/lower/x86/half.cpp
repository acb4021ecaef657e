// Gives `float16` to targets that cannot convert it, for which LLVM would call its run-time library lane by lane.
//
//     fadd half %a, %b  =>  narrow(fadd float widen(%a), widen(%b))
//
// A float has more than twice the digits, so rounding twice gives the correctly rounded result. It must follow the last
// InstCombine, which would turn such arithmetic back into half.
#include "opt/analysis/registry.h"
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

/// The difference between the two exponent biases, and other landmarks, as bits of a float.
constexpr std::uint32_t kRebias = (127 - 15) << 23;
constexpr std::uint32_t kSmallestNormalHalf = (127 - 14) << 23;
constexpr std::uint32_t kOneHalf = 126 << 23;
constexpr std::uint32_t kFloatInfinity = 0xff << 23;
constexpr std::uint32_t kHalfInfinity = 0x7c00;
constexpr std::uint32_t kHalfNan = 0x7e00;
constexpr std::uint32_t kHalfSign = 0x8000;
constexpr unsigned kExtraDigits = 13;

bool isHalf(const Value *value) {
    return value->getType()->getScalarType()->isHalfTy();
}

/// Conversions of values that have the lanes of `shape`.
class Converter {
public:
    Converter(IRBuilderBase &builder, Type *shape)
        : builder(builder), halves(shape->getWithNewType(builder.getHalfTy())),
          floats(shape->getWithNewType(builder.getFloatTy())), shorts(shape->getWithNewType(builder.getInt16Ty())),
          words(shape->getWithNewType(builder.getInt32Ty())) {}

    Value *widen(Value *half) {
        Value *bits = builder.CreateZExt(builder.CreateBitCast(half, shorts), words);
        Value *size = builder.CreateShl(builder.CreateAnd(bits, kHalfSign - 1), kExtraDigits);
        Value *subnormal = builder.CreateFSub(asFloat(builder.CreateAdd(size, word(kSmallestNormalHalf))),
                                              asFloat(word(kSmallestNormalHalf)));
        Value *isFinite = builder.CreateICmpSLT(size, word(kHalfInfinity << kExtraDigits));
        Value *normal = builder.CreateAdd(size, builder.CreateSelect(isFinite, word(kRebias), word(2 * kRebias)));
        Value *result = builder.CreateSelect(builder.CreateICmpSLT(size, word(1 << 23)), asWord(subnormal), normal);
        return asFloat(builder.CreateOr(result, builder.CreateShl(builder.CreateAnd(bits, kHalfSign), 16)));
    }

    /// Rounds to nearest, and ties to even.
    Value *narrow(Value *single) {
        Value *bits = asWord(single);
        Value *size = builder.CreateAnd(bits, 0x7fffffff);
        // The last digit of 0.5 is worth as much as that of a subnormal half.
        Value *subnormal =
            builder.CreateSub(asWord(builder.CreateFAdd(asFloat(size), asFloat(word(kOneHalf)))), word(kOneHalf));
        Value *lastDigit = builder.CreateAnd(builder.CreateLShr(size, kExtraDigits), 1);
        Value *rounded = builder.CreateAdd(builder.CreateAdd(size, word(0xfff - kRebias)), lastDigit);
        Value *normal = builder.CreateBinaryIntrinsic(Intrinsic::smin, builder.CreateLShr(rounded, kExtraDigits),
                                                      word(kHalfInfinity));
        Value *result = builder.CreateSelect(builder.CreateICmpSLT(size, word(kSmallestNormalHalf)), subnormal, normal);
        result = builder.CreateSelect(builder.CreateICmpSGT(size, word(kFloatInfinity)), word(kHalfNan), result);
        result = builder.CreateOr(result, builder.CreateAnd(builder.CreateLShr(bits, 16), kHalfSign));
        return builder.CreateBitCast(builder.CreateTrunc(result, shorts), halves);
    }

    /// The float next to a double whose last digit is 1, unless one equals it. That rounds to the same half.
    Value *roundToOdd(Value *wide) {
        Value *nearest = builder.CreateFPTrunc(wide, floats);
        Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, wide);
        Value *nearestSize =
            builder.CreateUnaryIntrinsic(Intrinsic::fabs, builder.CreateFPExt(nearest, wide->getType()));
        Value *towardZero =
            builder.CreateSub(asWord(nearest), builder.CreateZExt(builder.CreateFCmpOGT(nearestSize, size), words));
        return asFloat(
            builder.CreateOr(towardZero, builder.CreateZExt(builder.CreateFCmpONE(nearestSize, size), words)));
    }

    /// What replaces `instruction`, or null if it needs no conversion.
    Value *replace(Instruction &instruction) {
        Value *first = instruction.getOperand(0);
        switch (instruction.getOpcode()) {
        case Instruction::FAdd:
        case Instruction::FSub:
        case Instruction::FMul:
        case Instruction::FDiv:
        case Instruction::FRem: {
            Value *left = widen(first);
            return narrow(builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), left,
                                              widen(instruction.getOperand(1))));
        }
        case Instruction::FCmp: {
            Value *left = widen(first);
            return builder.CreateFCmp(cast<FCmpInst>(instruction).getPredicate(), left,
                                      widen(instruction.getOperand(1)));
        }
        case Instruction::FNeg:
            return withSign(first, builder.CreateNot(asShort(first)));
        case Instruction::FPExt:
        case Instruction::FPToSI:
        case Instruction::FPToUI:
            return builder.CreateCast(cast<CastInst>(instruction).getOpcode(), widen(first), instruction.getType());
        case Instruction::SIToFP:
        case Instruction::UIToFP:
            return narrow(builder.CreateCast(cast<CastInst>(instruction).getOpcode(), first, floats));
        case Instruction::FPTrunc:
            return narrow(first);
        case Instruction::Call:
            return replaceCall(cast<CallInst>(instruction));
        default:
            return nullptr;
        }
    }

private:
    Value *replaceCall(CallInst &call) {
        const Intrinsic::ID intrinsic = call.getIntrinsicID();
        if (intrinsic == Intrinsic::fabs)
            return withSign(call.getArgOperand(0), Constant::getNullValue(shorts));
        if (intrinsic == Intrinsic::copysign)
            return withSign(call.getArgOperand(0), asShort(call.getArgOperand(1)));
        if (!isTriviallyVectorizable(intrinsic))
            return nullptr;
        const auto arguments =
            map_to_vector(call.args(), [&](Value *argument) { return isHalf(argument) ? widen(argument) : argument; });
        Value *result = builder.CreateIntrinsic(isHalf(&call) ? floats : call.getType(), intrinsic, arguments);
        return isHalf(&call) ? narrow(result) : result;
    }

    /// `half` with the top bit of `sign`. A NaN keeps its other bits, as it does where the target has the type.
    Value *withSign(Value *half, Value *sign) {
        Value *size = builder.CreateAnd(asShort(half), kHalfSign - 1);
        return builder.CreateBitCast(builder.CreateOr(size, builder.CreateAnd(sign, kHalfSign)), halves);
    }

    Value *asShort(Value *value) { return builder.CreateBitCast(value, shorts); }
    Value *word(std::uint32_t bits) { return ConstantInt::get(words, bits); }
    Value *asWord(Value *value) { return builder.CreateBitCast(value, words); }
    Value *asFloat(Value *value) { return builder.CreateBitCast(value, floats); }

    IRBuilderBase &builder;
    Type *halves;
    Type *floats;
    Type *shorts;
    Type *words;
};

/// The back end loads a half with `pinsrw`, which waits for whatever the register last held, often a loop's
/// accumulator.
void loadIntoClearRegister(IRBuilderBase &builder, LoadInst &load) {
    Value *bits =
        builder.CreateAlignedLoad(builder.getInt16Ty(), load.getPointerOperand(), load.getAlign(), load.isVolatile());
    Value *words = builder.CreateInsertElement(Constant::getNullValue(FixedVectorType::get(builder.getInt32Ty(), 4)),
                                               builder.CreateZExt(bits, builder.getInt32Ty()), std::uint64_t{0});
    Value *halves = builder.CreateBitCast(words, FixedVectorType::get(load.getType(), 8));
    auto *first = cast<Instruction>(builder.CreateExtractElement(halves, std::uint64_t{0}));
    fenceOperand(first->getOperandUse(0));
    load.replaceAllUsesWith(first);
    load.eraseFromParent();
}

} // namespace

bool expandHalf(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    const bool convertsDoubles = context.target.has("avx512fp16");
    const bool convertsFloats = context.target.has("f16c");
    bool changed = false;
    IRBuilder<> builder(function.getContext());
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (instruction.getNumOperands() == 0 || instruction.getType()->isVoidTy() ||
            (!isHalf(&instruction) && !isHalf(instruction.getOperand(0))))
            continue;
        builder.SetInsertPoint(&instruction);
        if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->getType()->isHalfTy() && !convertsDoubles) {
            loadIntoClearRegister(builder, *load);
            changed = true;
            continue;
        }
        Converter converter(builder, instruction.getType());
        if (isa<FPTruncInst>(instruction)) {
            // With `contract`, instruction selection would merge it with a conversion from double.
            instruction.setHasAllowContract(false);
            if (!convertsDoubles && instruction.getOperand(0)->getType()->getScalarType()->isDoubleTy())
                instruction.setOperand(0, converter.roundToOdd(instruction.getOperand(0)));
            changed = true;
        }
        if (Value *replacement = convertsFloats ? nullptr : converter.replace(instruction)) {
            instruction.replaceAllUsesWith(replacement);
            instruction.eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
