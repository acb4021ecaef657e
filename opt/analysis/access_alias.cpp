// The memory that the masked builtins touch.
#include "opt/analysis/access_alias.h"

#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// A budget for compile time.
constexpr unsigned kMostSteps = 24;

/// The one pointer that all of `addresses` are offsets from, or null.
const Value *commonBase(const Value *addresses) {
    SmallSetVector<const Value *, 8> reached;
    reached.insert(addresses);
    const Value *base = nullptr;
    for (size_t next = 0; next < reached.size(); ++next) {
        const Value *value = reached[next];
        if (const Value *scalar = value->getType()->isVectorTy() ? getSplatValue(value) : value) {
            if (base && getUnderlyingObject(base) != getUnderlyingObject(scalar))
                return nullptr;
            base = scalar;
        } else if (const auto *offset = dyn_cast<GEPOperator>(value)) {
            reached.insert(offset->getPointerOperand());
        } else if (const std::optional<Blend> blend = matchBlend(const_cast<Value *>(value))) {
            reached.insert(blend->on);
            reached.insert(blend->off);
        } else if (isa<PHINode>(value) && next < kMostSteps) {
            reached.insert_range(cast<PHINode>(value)->operand_values());
        } else {
            return nullptr;
        }
    }
    // Past a phi, a computed pointer may be that of an earlier iteration.
    const bool passesPhi =
        any_of(reached, [](const Value *step) { return isa<PHINode>(step) && step->getType()->isVectorTy(); });
    return base && (!passesPhi || isa<Argument, GlobalVariable, AllocaInst>(getUnderlyingObject(base))) ? base
                                                                                                        : nullptr;
}

} // namespace

AnalysisKey AccessAlias::Key;

std::optional<MemoryLocation> accessedMemory(const Instruction &access) {
    if (isa<LoadInst, StoreInst>(access))
        return MemoryLocation::get(&access);
    if (!enablingMask(&access))
        return std::nullopt;
    const Value *address = access.getOperand(0);
    if (address->getType()->isVectorTy()) {
        const Value *base = commonBase(address);
        if (!base || isa<ConstantData>(base))
            return std::nullopt;
        return MemoryLocation::getBeforeOrAfter(base, access.getAAMetadata());
    }
    const TypeSize size = access.getDataLayout().getTypeStoreSize(accessType(access));
    return MemoryLocation(address, LocationSize::upperBound(size), access.getAAMetadata());
}

AliasResult AccessAlias::Result::alias(const MemoryLocation &first, const MemoryLocation &second, AAQueryInfo &,
                                       const Instruction *) {
    const auto isOutOfReach = [](const Value *variable, const Value *pointer) {
        const auto *global = dyn_cast<GlobalVariable>(variable->stripInBoundsConstantOffsets());
        return global && global->hasAttribute(kAddressNotTaken) &&
               isa<LoadInst, Argument>(getUnderlyingObject(pointer));
    };
    return isOutOfReach(first.Ptr, second.Ptr) || isOutOfReach(second.Ptr, first.Ptr) ? AliasResult::NoAlias
                                                                                      : AliasResult::MayAlias;
}

ModRefInfo AccessAlias::Result::getModRefInfo(const CallBase *call, const MemoryLocation &location,
                                              AAQueryInfo &query) {
    const std::optional<MemoryLocation> accessed = accessedMemory(*call);
    const bool apart = accessed && query.AAR.alias(*accessed, location, query) == AliasResult::NoAlias;
    return apart ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
}

ModRefInfo AccessAlias::Result::getModRefInfo(const CallBase *first, const CallBase *second, AAQueryInfo &query) {
    const std::optional<MemoryLocation> accessed = accessedMemory(*second);
    return accessed ? getModRefInfo(first, *accessed, query) : ModRefInfo::ModRef;
}

} // namespace weft::analysis
