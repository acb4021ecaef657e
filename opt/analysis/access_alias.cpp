// The memory that the masked builtins touch.
#include "opt/analysis/access_alias.h"

#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// The one pointer that all of `addresses` are offsets from, or null.
const Value *commonBase(const Value *addresses) {
    while (addresses->getType()->isVectorTy()) {
        const auto *offset = dyn_cast<GEPOperator>(addresses);
        if (!offset)
            return getSplatValue(addresses);
        addresses = offset->getPointerOperand();
    }
    return addresses;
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
