// find-local-parameters: marks the pointer parameters that only ever receive local variables, so that blend-locals can
// treat them as it does the variables themselves.
//
// Where masked stores are slow, a function is copied for the calls that pass local variables, if not all do. The
// wrapper of a public function never does.
#include "opt/analysis/cost.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/transform/calls/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(CalledWithLocals, Remark, "this call goes to a copy of the function that blends into local variables");

/// Budgets for code size: the instructions of a function that is copied, and the issue slots saved for each.
constexpr unsigned kMostCopiedInstructions = 1500;
constexpr double kLeastShare = 0.25;

using AddressCache = DenseMap<Value *, std::optional<LocalAddresses>>;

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
    const std::optional<LocalAddresses> &addresses = known->second;
    // The lanes that are off may belong to another parameter, which is promised not to alias this one.
    if (!addresses || count_if(call.args(), [&](Value *other) { return addresses->contains(other); }) > 1)
        return 0;
    bool canBeNull = false;
    bool canBeFreed = false;
    const std::uint64_t size = local->getPointerDereferenceableBytes(layout, canBeNull, canBeFreed);
    return offset.uge(size) ? 0 : size - offset.getZExtValue();
}

/// Returns the copy, if one is worth making.
Function *copyForLocals(Function &function, AddressCache &cache, const PassContext &context) {
    if (context.settings.optLevel < 2 || function.hasOneUse() ||
        function.getInstructionCount() > kMostCopiedInstructions)
        return nullptr;
    const Costs costs(context);
    SmallSetVector<unsigned, 4> written;
    double saving = 0;
    for (const Access &access : accessesOf(function)) {
        const auto *parameter = dyn_cast<Argument>(getUnderlyingObject(access.address()));
        if (parameter && access.isStore() && !access.isIndexed()) {
            written.insert(parameter->getArgNo());
            saving += costs.ofMasked(/*isStore=*/true, access.elementBytes()) * costs.registersFor(access.type()) -
                      costs.ofChoice(access.type());
        }
    }
    if (saving < kLeastShare * function.getInstructionCount())
        return nullptr;
    const auto calls = filter_to_vector(to_vector(function.users()), [&](User *user) {
        const auto *call = cast<CallBase>(user);
        return !call->getFunction()->hasOptSize() && call->getFunction() != &function &&
               all_of(written, [&](unsigned number) { return localBytesAt(*call, number, cache) != 0; });
    });
    if (calls.empty() || function.hasNUses(calls.size()))
        return nullptr;
    ValueToValueMapTy values;
    Function *copy = CloneFunction(&function, values);
    copy->setName(function.getName() + ".locals");
    for (User *call : calls) {
        context.remark(*cast<CallBase>(call), CalledWithLocals);
        cast<CallBase>(call)->setCalledFunction(copy);
    }
    return copy;
}

bool markParameters(Function &function, AddressCache &cache) {
    bool changed = false;
    for (Argument &parameter : function.args()) {
        std::uint64_t bytes = parameter.getType()->isPointerTy() ? UINT64_MAX : 0;
        for (auto call = function.user_begin(); call != function.user_end() && bytes != 0; ++call)
            bytes = std::min(bytes, localBytesAt(*cast<CallBase>(*call), parameter.getArgNo(), cache));
        if (bytes == 0)
            continue;
        parameter.addAttr(Attribute::get(function.getContext(), kLocalParameter));
        parameter.addAttr(Attribute::getWithDereferenceableBytes(function.getContext(), bytes));
        changed = true;
    }
    letLocalsBeRead(function);
    return changed;
}

} // namespace

void letLocalsBeRead(Function &function) {
    for (Argument &parameter : function.args()) {
        if (!parameter.hasAttribute(kLocalParameter))
            continue;
        parameter.removeAttr(Attribute::WriteOnly);
        function.setMemoryEffects(function.getMemoryEffects() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
    }
}

bool findLocalParameters(Module &module, ModuleAnalysisManager &, const PassContext &context) {
    AddressCache cache;
    bool changed = false;
    for (Function *function : callersFirst(module)) {
        if (!function->hasLocalLinkage() || function->hasAddressTaken() || function->use_empty())
            continue;
        if (Function *copy = copyForLocals(*function, cache, context))
            changed |= markParameters(*copy, cache);
        changed |= markParameters(*function, cache);
    }
    return changed;
}

} // namespace weft::transform::calls
