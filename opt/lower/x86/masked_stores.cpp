// fence-masked-stores: on AVX-512, keeps the back end from folding a truncation into a masked store.
//
//     masked.store (trunc v), p, m                  =>   masked.store (fence (trunc v)), p, m
//     store (select m, (trunc v), (load p)), p      =>   store (select m, (fence (trunc v)), (load p)), p
//
// Where a register of the mask is a constant with one lane on, LLVM 22 replaces a masked store with a scalar one, and
// forgets that it truncates: the wide element overwrites its neighbours (llvm/llvm-project#179489). It makes masked
// stores of the second form too. Neither the constant nor the truncation need be plain in the IR, since the back end
// splits masks and turns shuffles into truncations, so every stored vector of narrow integers is fenced.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool mayBeTruncated(const Value *value) {
    const Type *type = value->getType();
    return type->isVectorTy() && type->isIntOrIntVectorTy() &&
           is_contained({8U, 16U, 32U}, type->getScalarSizeInBits());
}

/// Whether `value` is a load, or what the back end will reduce to one.
bool isLoaded(const Value *value) {
    while (isa<BitCastInst, FreezeInst>(value))
        value = cast<Instruction>(value)->getOperand(0);
    return isa<LoadInst>(value);
}

bool isStored(const Value *value) {
    return any_of(value->users(), [](const User *user) {
        return isa<StoreInst>(user) || (isa<BitCastInst, FreezeInst>(user) && isStored(user));
    });
}

/// The operand of `instruction` that may become the value of a masked store, if any.
Use *maskedValueOf(Instruction &instruction) {
    if (match(&instruction, m_Intrinsic<Intrinsic::masked_store>()))
        return &instruction.getOperandUse(0);
    auto *blend = dyn_cast<SelectInst>(&instruction);
    if (!blend || isLoaded(blend->getTrueValue()) == isLoaded(blend->getFalseValue()) || !isStored(blend))
        return nullptr;
    return &blend->getOperandUse(isLoaded(blend->getTrueValue()) ? 2 : 1);
}

} // namespace

bool fenceMaskedStores(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (!context.target.has("avx512f"))
        return false;
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        Use *stored = maskedValueOf(instruction);
        if (stored && mayBeTruncated(*stored)) {
            fenceOperand(*stored);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
