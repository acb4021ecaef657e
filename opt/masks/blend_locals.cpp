// blend-locals: makes the masked accesses to a local variable plain, so that SROA can promote it.
// find-local-parameters: extends that to the pointer parameters that only ever receive such variables.
//
//     masked_store(local, v, m)   =>   store blend(m, v, load local) to local
//     masked_load(local, m)       =>   freeze (load local)
//
// Lanes that are off get their own value back. Nobody can tell, provided that no other thread has the variable's
// address and that the whole vector lies inside the variable.
#include "opt/masks/known_mask.h"
#include "opt/masks/mask_ir.h"
#include "opt/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

namespace {

/// Marks a parameter that points into a variable which no other thread can reach.
constexpr StringLiteral kLocalParameter = "weft.local";

/// The variable, or marked parameter, that `address` is inside; otherwise null.
Value *localBehind(Value *address) {
    Value *object = getUnderlyingObject(address, /*MaxLookup=*/32);
    const auto *parameter = dyn_cast<Argument>(object);
    const bool isLocal =
        parameter ? parameter->getParent()->getAttributes().hasParamAttr(parameter->getArgNo(), kLocalParameter)
                  : isa<AllocaInst>(object);
    return isLocal ? object : nullptr;
}

using Addresses = SmallSetVector<Value *, 16>;

/// Every value that may point into `local`, unless it escapes. LLVM's own capture tracking gives up at a vector of
/// addresses.
std::optional<Addresses> addressesIn(Value &local) {
    Addresses addresses;
    addresses.insert(&local);
    for (size_t next = 0; next < addresses.size(); ++next) {
        for (Use &use : addresses[next]->uses()) {
            User *user = use.getUser();
            if (isa<GetElementPtrInst, PHINode, SelectInst, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(
                    user) ||
                matchBlend(user)) {
                addresses.insert(user);
            } else if (!enablingMask(user) || use.getOperandNo() != 0) {
                const UseCaptureInfo captured = DetermineUseCaptureKind(use, &local);
                if (capturesAnyProvenance(captured.UseCC))
                    return std::nullopt;
                if (capturesAnyProvenance(captured.ResultCC))
                    addresses.insert(user);
            }
        }
    }
    return addresses;
}

/// Whether `local` is a row of slots of `size` bytes and `address` is the start of one, if it is inside at all.
bool isWholeSlot(Value *address, const AllocaInst &local, std::uint64_t size) {
    const DataLayout &layout = local.getDataLayout();
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(64, 0);
    for (; address != &local; address = cast<GEPOperator>(address)->getPointerOperand())
        if (!isa<GEPOperator>(address) || !cast<GEPOperator>(address)->collectOffset(layout, 64, indices, offset))
            return false;
    const auto isMultiple = [&](const APInt &bytes) { return bytes.srem(static_cast<std::int64_t>(size)) == 0; };
    const std::optional<TypeSize> total = local.getAllocationSize(layout);
    return total && *total % size == 0 && isMultiple(offset) && all_of(make_second_range(indices), isMultiple);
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

using AddressCache = DenseMap<Value *, std::optional<Addresses>>;

/// The bytes of a local variable that lie at an argument of `call` and after it, or 0 if that is not known.
std::uint64_t localBytesAt(const CallBase &call, unsigned argument, AddressCache &cache) {
    const DataLayout &layout = call.getDataLayout();
    APInt offset(64, 0);
    Value *local =
        call.getArgOperand(argument)->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
    if (localBehind(local) != local)
        return 0;
    const auto [known, isNew] = cache.try_emplace(local);
    if (isNew)
        known->second = addressesIn(*local);
    const std::optional<Addresses> &addresses = known->second;
    // The lanes that are off may belong to another parameter, which is promised not to alias this one.
    if (!addresses || count_if(call.args(), [&](Value *other) { return addresses->contains(other); }) > 1)
        return 0;
    bool canBeNull = false;
    bool canBeFreed = false;
    const std::uint64_t size = local->getPointerDereferenceableBytes(layout, canBeNull, canBeFreed);
    return offset.uge(size) ? 0 : size - offset.getZExtValue();
}

/// The functions of `module`, each before those that it calls, bar recursion.
SmallVector<Function *> callersFirst(Module &module) {
    const CallGraph calls(module);
    SmallVector<Function *> functions;
    for (const CallGraphNode *node : ReversePostOrderTraversal<const CallGraph *>(&calls))
        if (node->getFunction())
            functions.push_back(node->getFunction());
    return functions;
}

} // namespace

bool findLocalParameters(Module &module, ModuleAnalysisManager &, const PassContext &) {
    AddressCache cache;
    bool changed = false;
    for (Function *function : callersFirst(module)) {
        if (!function->hasLocalLinkage() || function->hasAddressTaken() || function->use_empty())
            continue;
        for (Argument &parameter : function->args()) {
            std::uint64_t bytes = parameter.getType()->isPointerTy() ? UINT64_MAX : 0;
            for (auto call = function->user_begin(); call != function->user_end() && bytes != 0; ++call)
                bytes = std::min(bytes, localBytesAt(*cast<CallBase>(*call), parameter.getArgNo(), cache));
            if (bytes == 0)
                continue;
            parameter.addAttr(Attribute::get(module.getContext(), kLocalParameter));
            parameter.addAttr(Attribute::getWithDereferenceableBytes(module.getContext(), bytes));
            // Its masked stores are about to read it.
            parameter.removeAttr(Attribute::WriteOnly);
            function->setMemoryEffects(function->getMemoryEffects() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
            changed = true;
        }
    }
    return changed;
}

bool blendLocals(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    MapVector<Value *, SmallVector<CallInst *>> accesses;
    for (Instruction &instruction : instructions(function))
        if (accessMask(&instruction) && instruction.getOperand(0)->getType()->isPointerTy())
            if (Value *local = localBehind(instruction.getOperand(0)))
                accesses[local].push_back(cast<CallInst>(&instruction));
    if (accesses.empty())
        return false;

    const DataLayout &layout = function.getDataLayout();
    const KnownMasks known(function, analyses.getResult<DominatorTreeAnalysis>(function));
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

} // namespace weft
