#include "opt/analysis/locals.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>

namespace weft::analysis {

using namespace llvm;

bool isLifetimeStart(const Value *value) {
    const auto *marker = dyn_cast<IntrinsicInst>(value);
    return marker && marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

Value *localBehind(Value *address) {
    // LLVM does not follow a vector of addresses.
    while (address->getType()->isVectorTy() && isa<GEPOperator>(address))
        address = cast<GEPOperator>(address)->getPointerOperand();
    Value *object = getUnderlyingObject(address, /*MaxLookup=*/32);
    const auto *parameter = dyn_cast<Argument>(object);
    const bool isLocal =
        parameter ? parameter->getParent()->getAttributes().hasParamAttr(parameter->getArgNo(), kLocalParameter)
                  : isa<AllocaInst>(object);
    return isLocal ? object : nullptr;
}

std::optional<LocalAddresses> addressesIn(Value &local) {
    return addressesIn(local, isa<AllocaInst>(local) && cast<AllocaInst>(local).hasMetadata(kThreadPrivate));
}

std::optional<LocalAddresses> addressesIn(Value &local, bool mayEscape) {
    LocalAddresses addresses;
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
                if (capturesAnyProvenance(captured.UseCC) && !mayEscape)
                    return std::nullopt;
                if (capturesAnyProvenance(captured.ResultCC))
                    addresses.insert(user);
            }
        }
    }
    return addresses;
}

SmallVector<Function *> callersFirst(Module &module) {
    const CallGraph calls(module);
    SmallVector<Function *> functions;
    for (const CallGraphNode *node : ReversePostOrderTraversal<const CallGraph *>(&calls))
        if (node->getFunction())
            functions.push_back(node->getFunction());
    return functions;
}

} // namespace weft::analysis
