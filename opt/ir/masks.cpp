// Recognises and makes the forms that masks take in IR.
#include "opt/ir/masks.h"

#include "builtins/calls.h"
#include "opt/ir/vectors.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::ir {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kWidestGang = 64;

bool isLaneWiseBuiltin(Builtin builtin) {
    using enum Builtin;
    return is_contained({Blend, Abs, SignedClamp, UnsignedClamp, FloatClamp, Lerp, Exp, Log, Log10, Pow,
                         ReciprocalEstimate, ReciprocalRootEstimate, Scale, Exponent, Significand, Dot},
                        builtin);
}

} // namespace

bool isMaskType(const Type *type) {
    return type->isVectorTy() && type->isIntOrIntVectorTy(1) && lanesOf(type) <= kWidestGang;
}

bool isExecutionMask(const Argument &argument) {
    return argument.getParent()->getAttributes().hasParamAttr(argument.getArgNo(), kMaskParameter);
}

Argument *parameterBehind(Value *mask) {
    Value *wide = nullptr;
    return dyn_cast<Argument>(match(mask, m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(wide), m_Zero())) ? wide : mask);
}

std::optional<Blend> matchBlend(Value *value) {
    auto *user = dyn_cast<Instruction>(value);
    if (!user || !(isa<SelectInst>(user) || asBuiltinCall(user, Builtin::Blend)) ||
        !isMaskType(user->getOperand(0)->getType()))
        return std::nullopt;
    return Blend{user->getOperand(0), user->getOperand(1), user->getOperand(2)};
}

Value *matchMaskBits(Value *value) {
    if (!value->getType()->isIntegerTy())
        return nullptr;
    if (const CallInst *call = asBuiltinCall(value, Builtin::Movmsk))
        return call->getArgOperand(0);
    Value *source = nullptr;
    if (match(value, m_ZExt(m_Value(source))))
        return matchMaskBits(source);
    if (match(value, m_Trunc(m_Value(source)))) {
        Value *mask = matchMaskBits(source);
        return mask && lanesOf(mask->getType()) <= value->getType()->getIntegerBitWidth() ? mask : nullptr;
    }
    return match(value, m_BitCast(m_Value(source))) && isMaskType(source->getType()) ? source : nullptr;
}

std::optional<MaskTest> matchMaskTest(Value *condition) {
    CmpPredicate predicate;
    Value *bits = nullptr;
    const APInt *expected = nullptr;
    if (!match(condition, m_ICmp(predicate, m_Value(bits), m_APInt(expected))) || !ICmpInst::isEquality(predicate))
        return std::nullopt;
    Value *mask = matchMaskBits(bits);
    if (!mask || !(expected->isZero() || expected->isMask(lanesOf(mask->getType()))))
        return std::nullopt;
    return MaskTest{mask, !expected->isZero(), predicate == ICmpInst::ICMP_NE};
}

std::optional<AnyBranch> matchAnyBranch(Instruction *terminator) {
    auto *branch = dyn_cast<BranchInst>(terminator);
    if (!branch || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
        return std::nullopt;
    const std::optional<MaskTest> test = matchMaskTest(branch->getCondition());
    if (!test || test->lanes)
        return std::nullopt;
    return AnyBranch{branch, test->mask, branch->getSuccessor(test->negated ? 0 : 1),
                     branch->getSuccessor(test->negated ? 1 : 0)};
}

bool isAllOn(const Value *mask) {
    return match(mask, m_AllOnes()) && !cast<Constant>(mask)->containsUndefOrPoisonElement();
}

Value *prefixLength(Value *mask) {
    const CallInst *call = asBuiltinCall(mask, Builtin::FirstLanes);
    return call ? call->getArgOperand(0) : nullptr;
}

Value *maskBits(IRBuilderBase &builder, Value *mask) {
    return builder.CreateBitCast(mask, builder.getIntNTy(lanesOf(mask)));
}

Value *createAnyTest(IRBuilderBase &builder, Value *mask) {
    return builder.CreateIsNotNull(maskBits(builder, mask));
}

Value *createAllTest(IRBuilderBase &builder, Value *mask) {
    Value *bits = maskBits(builder, mask);
    return builder.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

Type *machineType(Type *type, const Target &target) {
    if (!isMaskType(type))
        return type;
    const unsigned lanes = lanesOf(type);
    if (target.hasMaskRegisters())
        return IntegerType::get(type->getContext(), lanes);
    const unsigned bits = lanes <= target.width ? target.maskBits : bit_floor(target.vectorBits() / lanes);
    return FixedVectorType::get(IntegerType::get(type->getContext(), std::clamp(bits, 8U, target.maskBits)), lanes);
}

Value *accessMask(const Value *value) {
    const auto *call = dyn_cast<CallInst>(value);
    const std::optional<Builtin> builtin = call ? builtinOf(call) : std::nullopt;
    if (builtin == Builtin::MaskedLoad || builtin == Builtin::Gather)
        return call->getArgOperand(1);
    if (builtin == Builtin::MaskedStore || builtin == Builtin::Scatter)
        return call->getArgOperand(2);
    return nullptr;
}

Value *enablingMask(const Value *value) {
    const std::optional<Builtin> builtin = isa<CallInst>(value) ? builtinOf(value) : std::nullopt;
    if (builtin == Builtin::PackedLoad || builtin == Builtin::PackedStore)
        return cast<CallInst>(value)->getArgOperand(builtin == Builtin::PackedLoad ? 1 : 2);
    return accessMask(value);
}

Type *accessType(const Instruction &access) {
    if (!access.getType()->isVoidTy())
        return access.getType();
    return storedValue(access)->getType();
}

bool isLaneWise(const Instruction &instruction) {
    const unsigned lanes = lanesOf(instruction.getType());
    const bool lanesAgree = all_of(instruction.operand_values(), [&](const Value *operand) {
        return lanesOf(operand->getType()) == lanes || !operand->getType()->isVectorTy();
    });
    if (!instruction.getType()->isVectorTy() || !lanesAgree)
        return false;
    if (isa<CastInst>(instruction))
        return instruction.getOperand(0)->getType()->isVectorTy();
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
        return isTriviallyVectorizable(intrinsic->getIntrinsicID());
    if (const std::optional<Builtin> builtin = builtinOf(&instruction))
        return isLaneWiseBuiltin(*builtin);
    return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, GetElementPtrInst, FreezeInst>(instruction);
}

bool hasScalarForm(const Instruction &instruction) {
    if (isa<PHINode>(instruction))
        return instruction.getType()->isVectorTy();
    if (const auto *call = dyn_cast<CallInst>(&instruction))
        if (!isTriviallyVectorizable(call->getIntrinsicID()) && builtinOf(call) != Builtin::Blend)
            return false;
    return isLaneWise(instruction);
}

Value *createScalarForm(IRBuilderBase &builder, Instruction &vector, function_ref<Value *(Value *)> scalarOf,
                        unsigned lanes) {
    Type *type = vector.getType()->getScalarType();
    if (lanes > 1)
        type = FixedVectorType::get(type, lanes);
    if (const std::optional<Blend> blend = matchBlend(&vector)) {
        const auto operands = map_to_vector(std::array{blend->mask, blend->on, blend->off}, scalarOf);
        return builder.CreateSelect(operands[0], operands[1], operands[2]);
    }
    if (auto *call = dyn_cast<IntrinsicInst>(&vector)) {
        const auto arguments = map_to_vector(call->args(), scalarOf);
        return builder.CreateIntrinsic(type, call->getIntrinsicID(), arguments,
                                       isa<FPMathOperator>(call) ? call : nullptr);
    }
    Instruction *scalar = vector.clone();
    scalar->mutateType(type);
    for (Use &operand : scalar->operands())
        operand.set(scalarOf(operand));
    return builder.Insert(scalar, vector.getName());
}

} // namespace weft::ir
