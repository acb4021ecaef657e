// Gives the copies of a loop one instruction on longer vectors.
//
//   for (; i < end; i += 8)  <8 x i8> ...        for (; i < end - 24; i += 32)  <32 x i8> ...
//                                                for (; i < end; i += 8)        <8 x i8> ...
#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/transform/loops/emitter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// In elements. Beyond this, the shuffles of a wide access would take more sources than they save.
constexpr std::int64_t kMostStride = 4;

class WideEmitter : public Emitter {
public:
    using Emitter::Emitter;

private:
    void emitForCopies(Instruction &original) override {
        const bool isAccess = original.mayReadOrWriteMemory();
        if (isAccess ? isa<IntrinsicInst>(original) || !accessType(original)->isVectorTy()
                     : !isLaneWise(original) || original.getType()->isPtrOrPtrVectorTy())
            return Emitter::emitForCopies(original);
        builder.SetInsertPoint(blockIn(0, header));
        builder.SetCurrentDebugLocation(original.getDebugLoc());
        Value *wide = isAccess ? widenAccess(original) : widenOperation(original);
        wides[&original] = wide;
        if (!original.getType()->isVoidTy())
            for (const unsigned copy : seq(setUp.copies))
                maps[copy][&original] = sliceLanes(builder, wide, copy * lanesOf(&original), lanesOf(&original));
    }

    void emitCarried() override {
        for (const PackedSum &sum : plan.packedSums) {
            Value *total = phis[sum.phi];
            const unsigned lanes = lanesOf(total);
            Value *parts = emitParts(sum);
            Value *zeros = Constant::getNullValue(parts->getType());
            if (const unsigned count = lanesOf(parts); count < lanes)
                parts = builder.CreateShuffleVector(parts, zeros, to_vector(seq<int>(lanes)));
            for (unsigned first = 0; first < lanesOf(parts); first += lanes)
                total = builder.CreateAdd(total, sliceLanes(builder, parts, first, lanes));
            setResult(*sum.phi, total);
        }
    }

    /// 32-bit lanes whose total is that of the terms of all the copies.
    Value *emitParts(const PackedSum &sum) {
        const unsigned bits = sum.isDifferenceOfBytes ? 8 : 16;
        const auto pack = [&](Value *operand) {
            Value *narrow = builder.CreateTrunc(wideOf(operand), wideType(builder.getIntNTy(bits), lanesOf(operand)));
            if (sum.mask)
                narrow = builder.CreateSelect(wideOf(sum.mask), narrow, Constant::getNullValue(narrow->getType()));
            return builder.CreateBitCast(narrow,
                                         FixedVectorType::get(builder.getInt32Ty(), lanesOf(narrow) * bits / 32));
        };
        Value *left = pack(sum.left);
        Value *right = pack(sum.right);
        Type *type = left->getType();
        if (sum.isDifferenceOfBytes)
            return callBuiltin(builder, Builtin::SumOfDifferences, type, {left, right});
        return callBuiltin(builder, Builtin::Dot, type,
                           {Constant::getNullValue(type), left, right,
                            builder.getInt32(kDotWords | kDotLeftSigned | kDotRightSigned)});
    }

    FixedVectorType *wideType(Type *type, unsigned lanes) const {
        return FixedVectorType::get(type->getScalarType(), setUp.copies * lanes);
    }

    Value *wideOf(Value *value) {
        if (!value->getType()->isVectorTy())
            return valueIn(0, value);
        if (Value *found = wides.lookup(value))
            return found;
        if (Value *scalar = getSplatValue(value); scalar && !plan.perCopy.contains(scalar))
            return wides[value] = builder.CreateVectorSplat(setUp.copies * lanesOf(value), valueIn(0, scalar));
        return wides[value] = joinLanes(
                   builder, map_to_vector(seq(setUp.copies), [&](unsigned copy) { return valueIn(copy, value); }));
    }

    Value *widenOperation(Instruction &instruction) {
        Type *type = wideType(instruction.getType(), lanesOf(&instruction));
        auto *call = dyn_cast<CallInst>(&instruction);
        const auto operands = map_to_vector(call ? call->args() : instruction.operands(),
                                            [&](Value *operand) { return wideOf(operand); });
        if (const std::optional<Builtin> builtin = builtinOf(&instruction))
            return callBuiltin(builder, *builtin, type, operands);
        if (call)
            return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands,
                                           isa<FPMathOperator>(call) ? call : nullptr);
        Instruction *copy = instruction.clone();
        copy->mutateType(type);
        for (auto [use, operand] : zip(copy->operands(), operands))
            use = operand;
        return builder.Insert(copy);
    }

    Value *widenAccess(Instruction &instruction) {
        const std::optional<Access> access = Access::of(&instruction);
        const unsigned lanes = lanesOf(accessType(instruction));
        FixedVectorType *type = wideType(accessType(instruction), lanes);
        Value *address = valueIn(0, pointerOf(instruction));
        Value *mask = access ? wideOf(access->mask()) : Constant::getAllOnesValue(wideType(builder.getInt1Ty(), lanes));
        Value *stored =
            instruction.getType()->isVoidTy() ? wideOf(access ? access->stored() : instruction.getOperand(0)) : nullptr;
        if (!access || !access->isIndexed()) {
            if (!stored)
                return loadLanes(builder, type, address, mask);
            storeLanes(builder, stored, address, mask);
            return nullptr;
        }
        Constant *offsets = access->constantOffsets()->second;
        const std::int64_t step = cast<ConstantInt>(setUp.strides.lookup(pointerOf(instruction)))->getSExtValue();
        address = builder.CreatePtrAdd(
            address, joinLanes(builder, map_to_vector(seq(setUp.copies), [&](unsigned copy) {
                                   return builder.CreateAdd(offsets,
                                                            ConstantInt::getSigned(offsets->getType(), copy * step));
                               })));
        return stored ? callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {address, stored, mask})
                      : callBuiltin(builder, Builtin::Gather, type, {address, mask});
    }

    DenseMap<Value *, Value *> wides;
};

} // namespace

bool canWiden(Instruction &instruction, const Interleaving &plan, ScalarEvolution &evolution, const Target &target) {
    if (!instruction.mayReadOrWriteMemory()) {
        // A builtin such as `pow` names the function that implements it, which takes one gang.
        return isLaneWise(instruction) && lanesOf(&instruction) == target.width &&
               none_of(instruction.operand_values(), [&](const Value *operand) {
                   return !operand->getType()->isVectorTy() &&
                          (plan.perCopy.contains(operand) ||
                           (isa<Function>(operand) && operand != cast<CallInst>(instruction).getCalledOperand()));
               });
    }
    const std::optional<Access> access = Access::of(&instruction);
    Value *pointer = access || isa<LoadInst, StoreInst>(instruction) ? pointerOf(instruction) : nullptr;
    const auto *stride = dyn_cast_or_null<SCEVConstant>(pointer ? strideOf(pointer, plan, evolution) : nullptr);
    Type *type = stride ? accessType(instruction) : nullptr;
    if (!type || lanesOf(type) != target.width || isMaskType(type) || type->isPtrOrPtrVectorTy())
        return false;
    const std::int64_t step = stride->getAPInt().getSExtValue();
    const std::int64_t bytes = type->getPrimitiveSizeInBits() / 8;
    if (access && access->isIndexed())
        return access->isAllOn() && step != 0 && std::abs(step) <= kMostStride * bytes;
    return step == bytes &&
           (!access || !access->isStore() || access->elementBytes() >= target.capabilities().maskedElement);
}

void emitWide(const Interleaving &plan, const SetUp &setUp) {
    WideEmitter(plan, setUp).run();
}

} // namespace weft::transform::loops
