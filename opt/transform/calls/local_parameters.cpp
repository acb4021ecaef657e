// find-local-parameters: marks the pointer parameters that only ever receive local variables, so that blend-locals can
// treat them as it does the variables themselves.
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/transform/calls/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstrTypes.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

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

} // namespace weft::transform::calls
