// forward-masked-stores: passes the value of a masked store to later loads of the same vector in straight-line code.
//
//     masked_store(p, v, m); masked_load(p, n), where n is within m   =>   ...; v
//     masked_store(p, v, m); load p                                   =>   old = load p; ...; blend(m, v, old)
//
// The same bytes are read and written as before. A load that waits for a masked store is slow on most processors.
#include "builtins/calls.h"
#include "opt/analysis/access_alias.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/Analysis/ValueTracking.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

constexpr size_t kMostPending = 16;

/// A masked store that nothing has overwritten yet.
struct Pending {
    CallInst *store;

    Value *address() const { return store->getArgOperand(0); }
    Value *value() const { return store->getArgOperand(1); }
    Value *mask() const { return store->getArgOperand(2); }
};

class Forwarder {
public:
    Forwarder(const KnownMasks &known, AAResults &aliases) : known(known), aliases(aliases) {}

    bool run(BasicBlock &block) {
        if (!previous || previous->getSingleSuccessor() != &block || !block.getSinglePredecessor())
            pending.clear();
        previous = &block;
        bool changed = false;
        for (Instruction &instruction : make_early_inc_range(block)) {
            CallInst *store = asBuiltinCall(&instruction, Builtin::MaskedStore);
            Pending *earlier = findSameVector(instruction);
            if (earlier && !store && forward(*earlier, instruction)) {
                changed = true;
                continue;
            }
            passOver(instruction);
            if (store && pending.size() < kMostPending)
                pending.push_back({store});
        }
        return changed;
    }

private:
    Pending *findSameVector(Instruction &access) {
        const auto *load = dyn_cast<LoadInst>(&access);
        if (pending.empty() || (load ? !load->isSimple() : !accessMask(&access)))
            return nullptr;
        auto *found = find_if(pending, [&](const Pending &earlier) {
            return earlier.address() == access.getOperand(0) && earlier.value()->getType() == accessType(access);
        });
        return found == pending.end() ? nullptr : found;
    }

    bool forward(const Pending &earlier, Instruction &load) {
        IRBuilder<> builder(&load);
        if (Value *mask = accessMask(&load)) {
            if (!known.isSubset(mask, earlier.mask()))
                return false;
            load.replaceAllUsesWith(builder.CreateFreeze(earlier.value()));
        } else {
            Instruction *old = load.clone();
            old->insertBefore(earlier.store->getIterator());
            load.replaceAllUsesWith(builder.CreateSelect(earlier.mask(), earlier.value(), old));
        }
        load.eraseFromParent();
        return true;
    }

    void passOver(const Instruction &instruction) {
        if (!isGuaranteedToTransferExecutionToSuccessor(&instruction))
            pending.clear();
        if (!instruction.mayReadOrWriteMemory())
            return;
        for (Pending &earlier : pending) {
            const ModRefInfo effect = aliases.getModRefInfo(&instruction, accessedMemory(*earlier.store));

            if (isModSet(effect))
                earlier.store = nullptr;
        }
        erase_if(pending, [](const Pending &earlier) { return !earlier.store; });
    }

    const KnownMasks &known;
    AAResults &aliases;
    SmallVector<Pending, kMostPending> pending;
    const BasicBlock *previous = nullptr;
};

} // namespace

bool forwardMaskedStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    Forwarder forwarder(known, analyses.getResult<AAManager>(function));
    bool changed = false;
    for (BasicBlock &block : function)
        changed |= forwarder.run(block);
    return changed;
}

} // namespace weft::transform::masks
