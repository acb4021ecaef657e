// blend-locals: makes the masked accesses to a local variable plain, so that SROA can promote it.
//
//     masked_store(local, v, m)   =>   store blend(m, v, load local) to local
//     masked_load(local, m)       =>   freeze (load local)
//
// Lanes that are off get their own value back. Nobody can tell, provided that no other thread has the variable's
// address and that the whole vector lies inside the variable.
#include "builtins/calls.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/masks/passes.h"

#include <llvm/Analysis/Loads.h>
#include <llvm/IR/InstIterator.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

/// Whether `local` is a row of slots of `size` bytes and `address` is the start of one, if it is inside at all.
bool isWholeSlot(Value *address, const AllocaInst &local, std::uint64_t size) {
    const DataLayout &layout = local.getDataLayout();
    const std::optional<TypeSize> total = local.getAllocationSize(layout);
    return total && *total % size == 0 && stripWholeSteps(address, size, layout) == &local;
}

void makePlain(CallInst &access, Type *type) {
    IRBuilder<> builder(&access);
    Value *address = access.getArgOperand(0);
    const Align alignment = access.getDataLayout().getABITypeAlign(type->getScalarType());
    Value *old = builder.CreateAlignedLoad(type, address, alignment);
    if (access.getType()->isVoidTy()) {
        Value *blend = callBuiltin(builder, Builtin::Blend, type, {accessMask(&access), access.getArgOperand(1), old});
        builder.CreateAlignedStore(blend, address, alignment);
    } else {
        access.replaceAllUsesWith(builder.CreateFreeze(old));
    }
    access.eraseFromParent();
}

} // namespace

bool blendLocals(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    MapVector<Value *, SmallVector<CallInst *>> accesses;
    for (Instruction &instruction : instructions(function))
        if (accessMask(&instruction) && instruction.getOperand(0)->getType()->isPointerTy())
            if (Value *local = localBehind(instruction.getOperand(0)))
                accesses[local].push_back(cast<CallInst>(&instruction));
    if (accesses.empty())
        return false;

    const DataLayout &layout = function.getDataLayout();
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    bool changed = false;
    for (const auto &[local, calls] : accesses) {
        if (!addressesIn(*local))
            continue;
        for (CallInst *call : calls) {
            Value *address = call->getArgOperand(0);
            Type *type = accessType(*call);
            if (isDereferenceablePointer(address, type, layout) ||
                (isa<AllocaInst>(local) &&
                 isWholeSlot(address, *cast<AllocaInst>(local), layout.getTypeStoreSize(type)) &&
                 known.factsOf(accessMask(call), *call).anyOn())) {
                makePlain(*call, type);
                changed = true;
            }
        }
    }
    return changed;
}

} // namespace weft::transform::masks
