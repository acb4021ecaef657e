// mark-noalias: marks the parameters whose memory a function reaches in no other way.
//
// That is proved of a parameter that only ever receives a local variable which its callers hand out in no other way.
// It is assumed, as the guide allows, of a reference and of a pointer to a single struct, unless another parameter is
// so like it that the two could be the input and the output of an in-place call.
//
// It also marks the static variables whose address is never taken, so that no pointer can lead to them.
#include "builtins/calls.h"
#include "opt/analysis/access_alias.h"
#include "opt/analysis/locals.h"
#include "opt/transform/calls/passes.h"

namespace weft::transform::calls {

using namespace llvm;

namespace {

Attribute promiseOf(const Argument &parameter) {
    return parameter.getParent()->getAttributes().getParamAttr(parameter.getArgNo(), kUnsharedParameter);
}

/// The size of the struct or referent that `parameter` points to; 0 for other types.
std::uint64_t objectBytes(const Argument &parameter) {
    std::uint64_t bytes = 0;
    to_integer(promiseOf(parameter).getValueAsString(), bytes);
    return bytes;
}

/// Whether `address` is used only for the object of `bytes` bytes that starts there, and not as an array of them.
bool staysInObject(const Value &address, std::uint64_t bytes) {
    return all_of(address.users(), [&](const User *user) {
        if (const auto *copy = dyn_cast<MemIntrinsic>(user))
            return copy->getLengthInBytes().value_or(APInt::getAllOnes(64)).ule(bytes);
        const auto *step = dyn_cast<GetElementPtrInst>(user);
        if (!step)
            return isa<LoadInst, StoreInst, ICmpInst>(user) ||
                   (isa<CallInst>(user) && (!builtinOf(user) || builtinOf(user) == Builtin::MaskedStore));
        const DataLayout &layout = step->getDataLayout();
        if (APInt offset(64, 0); step->accumulateConstantOffset(layout, offset))
            return offset.ult(bytes);
        // An index into a member that is an array. It has a smaller stride than the whole.
        return layout.getTypeAllocSize(step->getSourceElementType()) < bytes;
    });
}

bool isSingleObject(const Argument &parameter) {
    const std::uint64_t bytes = objectBytes(parameter);
    return bytes != 0 && staysInObject(parameter, bytes) &&
           none_of(parameter.getParent()->args(), [&](const Argument &other) {
               return &other != &parameter && objectBytes(other) == bytes &&
                      !(other.onlyReadsMemory() && parameter.onlyReadsMemory());
           });
}

using AddressCache = DenseMap<Value *, std::optional<LocalAddresses>>;

bool passesPrivateObject(const CallBase &call, unsigned argument, AddressCache &cache) {
    Value *object = getUnderlyingObject(call.getArgOperand(argument));
    if (!isa<AllocaInst>(object) && !(isa<Argument>(object) && cast<Argument>(object)->hasNoAliasAttr()))
        return false;
    const auto [known, isNew] = cache.try_emplace(object);
    if (isNew)
        known->second = addressesIn(*object, /*mayEscape=*/false);
    return known->second && count_if(call.args(), [&](Value *other) { return known->second->contains(other); }) == 1;
}

bool isOnlyAccessed(const Value &address) {
    return all_of(address.uses(), [](const Use &use) {
        const User *user = use.getUser();
        return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1) ||
               (isa<GEPOperator>(user) && isOnlyAccessed(*user));
    });
}

} // namespace

bool markNoAlias(Module &module, ModuleAnalysisManager &, const PassContext &) {
    AddressCache cache;
    bool changed = false;
    for (GlobalVariable &global : module.globals()) {
        if (global.hasLocalLinkage() && !global.isConstant() && isOnlyAccessed(global)) {
            global.addAttribute(kAddressNotTaken);
            changed = true;
        }
    }
    for (Function *function : callersFirst(module)) {
        const bool knowsCallers = function->hasLocalLinkage() && !function->hasAddressTaken();
        for (Argument &parameter : function->args()) {
            const auto passesPrivate = [&](const User *call) {
                return passesPrivateObject(*cast<CallBase>(call), parameter.getArgNo(), cache);
            };
            if (parameter.getType()->isPointerTy() &&
                (isSingleObject(parameter) || (knowsCallers && all_of(function->users(), passesPrivate)))) {
                parameter.addAttr(Attribute::NoAlias);
                changed = true;
            }
        }
    }
    return changed;
}

} // namespace weft::transform::calls
