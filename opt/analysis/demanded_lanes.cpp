// Follows a value forwards, to see which of its lanes are read.
#include "opt/analysis/demanded_lanes.h"

#include "builtins/calls.h"
#include "opt/analysis/locals.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Limits that keep each question to constant time. Passing through a blend takes proofs, and so costs more.
constexpr int kStepsPerQuestion = 600;
constexpr int kStepsPerProof = 8;
/// A value that has led this many questions to their limit is not followed again.
constexpr unsigned kMostExhaustions = 3;

bool isNoLane(Lanes lanes) {
    return !lanes.inverted && match(lanes.mask, m_Zero());
}

/// The loads of `array`, if it is a row of vectors that are shaped like `type`, and is only ever read by whole ones.
std::optional<SmallVector<LoadInst *>> laneWiseLoadsOf(AllocaInst &array, Type *type) {
    const DataLayout &layout = array.getDataLayout();
    const std::uint64_t bytes = layout.getTypeStoreSize(type);
    const std::optional<LocalAddresses> addresses = addressesIn(array, /*mayEscape=*/false);
    if (!addresses)
        return std::nullopt;
    SmallVector<LoadInst *> loads;
    for (Value *address : *addresses) {
        for (User *user : address->users()) {
            if (isa<GetElementPtrInst, LifetimeIntrinsic, MemSetInst>(user))
                continue;
            Type *moved = isa<LoadInst, StoreInst>(user) ? getLoadStoreType(user) : nullptr;
            if (!moved || lanesOf(moved) != lanesOf(type) || layout.getTypeStoreSize(moved) != bytes ||
                stripWholeSteps(address, bytes, layout) != &array)
                return std::nullopt;
            if (auto *load = dyn_cast<LoadInst>(user))
                loads.push_back(load);
        }
    }
    return loads;
}

} // namespace

bool DemandedLanes::areOnlyIn(Value *value, Lanes lanes) {
    budget = kStepsPerQuestion;
    trail.clear();
    return isReadOnlyIn(value, lanes);
}

bool DemandedLanes::areOnlyIn(Use &use, Lanes lanes) {
    budget = kStepsPerQuestion;
    trail.clear();
    return readsOnlyIn(use, lanes);
}

/// A claim that is being proved is taken to hold, which is induction over the iterations of a loop.
bool DemandedLanes::isReadOnlyIn(Value *value, Lanes lanes) {
    const Claim claim{value, {lanes.mask, lanes.inverted}};
    if (!claims.insert(claim).second)
        return true;
    const size_t start = trail.size();
    trail.push_back(claim);
    if (exhaustions.lookup(value) >= kMostExhaustions)
        budget = 0;
    if (all_of(value->uses(), [&](Use &use) { return --budget > 0 && readsOnlyIn(use, lanes); }))
        return true;
    if (budget <= 0)
        ++exhaustions[value];
    while (trail.size() > start)
        claims.erase(trail.pop_back_val());
    return false;
}

bool DemandedLanes::readsOnlyIn(Use &use, Lanes lanes) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *phi = dyn_cast<PHINode>(user))
        return phiReadsOnlyIn(*phi, phi->getIncomingBlock(use), lanes);
    if (auto *store = dyn_cast<StoreInst>(user)) {
        const MaskFacts facts = known.factsOf(lanes.mask, *store);
        return (lanes.inverted ? facts.allOff() : facts.allOn()) || (followsMemory && storeIsReadOnlyIn(*store, lanes));
    }
    if (Value *mask = enablingMask(user))
        return use != mask && isWithin(mask, lanes);
    if (asBuiltinCall(user, Builtin::OneWhereOff))
        return use.getOperandNo() == 0 && isWithin(user->getOperand(1), lanes);
    if (const std::optional<Blend> blend = matchBlend(user); blend && use.getOperandNo() != 0) {
        const Lanes chosen(blend->mask, use.getOperandNo() == 2);
        if (isWithin(chosen, lanes))
            return true;
        // A blend keeps this value in its lanes that are off. It is dead if the blend is read only under its own mask,
        // as for a counter that is declared outside its loop and set again before each run.
        if (isNoLane(lanes))
            return use.getOperandNo() == 2 && isReadOnlyIn(user, blend->mask);
        if (const auto parts = splitIntersection(lanes); parts && isWithin(chosen, parts->second))
            return isReadOnlyIn(user, parts->first);
    }
    if (user->isIntDivRem() && !(use.getOperandNo() == 0 && takesAnyDividend(*user, lanes)))
        return false;
    return isLaneWise(*user) && isReadOnlyIn(user, lanes);
}

/// Past a phi, the lanes are those of the same mask, or of a phi that takes that mask along the same edge.
/// Failing that, the phi must not be read at all.
bool DemandedLanes::phiReadsOnlyIn(PHINode &phi, BasicBlock *from, Lanes lanes) {
    if (isNoLane(lanes))
        return isReadOnlyIn(&phi, lanes);
    BasicBlock *block = phi.getParent();
    const auto *definition = dyn_cast<Instruction>(lanes.mask);
    if ((!definition || dominators.properlyDominates(definition->getParent(), block)) && isReadOnlyIn(&phi, lanes))
        return true;
    for (PHINode &mask : block->phis()) {
        if (budget <= 0)
            return false;
        if (mask.getType() == lanes.mask->getType() && &mask != &phi &&
            isWithin(mask.getIncomingValueForBlock(from), lanes) && isReadOnlyIn(&phi, &mask))
            return true;
    }
    return isReadOnlyIn(&phi, Constant::getNullValue(lanes.mask->getType()));
}

/// The mask must be the same at the store and at each load. So it is computed before the array's lifetime starts.
bool DemandedLanes::storeIsReadOnlyIn(StoreInst &store, Lanes lanes) {
    auto *array = dyn_cast<AllocaInst>(getUnderlyingObject(store.getPointerOperand()));
    if (!array)
        return false;
    const Instruction *start = array;
    SmallVector<const Instruction *, 2> otherStarts;
    for (User *user : array->users()) {
        auto *marker = cast<Instruction>(user);
        if (!isLifetimeStart(marker))
            continue;
        if (!dominators.dominates(marker, &store))
            otherStarts.push_back(marker);
        else if (dominators.dominates(start, marker))
            start = marker;
    }
    const std::optional<SmallVector<LoadInst *>> loads = laneWiseLoadsOf(*array, store.getValueOperand()->getType());
    return loads && dominators.dominates(lanes.mask, start) && all_of(*loads, [&](LoadInst *load) {
               const auto precedes = [&](const Instruction *marker) { return dominators.dominates(marker, load); };
               return any_of(otherStarts, precedes) || (precedes(start) && isReadOnlyIn(load, lanes));
           });
}

/// Whether `division` cannot trap, whatever its dividend holds outside `lanes`.
bool DemandedLanes::takesAnyDividend(const Instruction &division, Lanes lanes) {
    const std::optional<Blend> divisor = matchBlend(division.getOperand(1));
    if (divisor && match(divisor->off, m_One()))
        return isWithin(divisor->mask, lanes);
    return isSafeToSpeculativelyExecuteWithVariableReplaced(&division);
}

bool DemandedLanes::isWithin(Lanes inner, Lanes outer) {
    if (inner == outer)
        return true;
    budget -= kStepsPerProof;
    return known.isSubset(inner, outer);
}

} // namespace weft::analysis
