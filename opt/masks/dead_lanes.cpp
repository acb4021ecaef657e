// drop-dead-lanes: removes a blend whose other side nobody reads.
//
//     loop:                                       loop:
//       x = phi [x0], [x1]                          x = phi [x0], [next]
//       m = phi [m0], [m1]                  =>      ...
//       m1 = m & (x < limit)
//       x1 = blend(m1, next, x)
//
// The lanes that were kept now hold whatever was computed, or poison. That is safe if every path from the blend runs
// through lane-wise operations that cannot trap, and ends where those lanes are masked away.
#include "opt/masks/known_mask.h"
#include "opt/masks/mask_ir.h"
#include "opt/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Limits that keep each blend to constant time. Passing through another blend takes proofs, and so costs more.
constexpr int kStepsPerBlend = 600;
constexpr int kStepsPerProof = 8;

class LaneReaders {
public:
    LaneReaders(const KnownMasks &known, const DominatorTree &dominators) : known(known), dominators(dominators) {}

    bool areOnlyIn(Value *value, Lanes lanes) {
        budget = kStepsPerBlend;
        trail.clear();
        return isReadOnlyIn(value, lanes);
    }

private:
    using Claim = std::pair<Value *, PointerIntPair<Value *, 1, bool>>;

    /// A claim that is being proved is taken to hold, which is induction over the turns of a loop.
    bool isReadOnlyIn(Value *value, Lanes lanes) {
        const Claim claim{value, {lanes.mask, lanes.inverted}};
        if (!claims.insert(claim).second)
            return true;
        const size_t start = trail.size();
        trail.push_back(claim);
        if (all_of(value->uses(), [&](Use &use) { return --budget > 0 && readsOnlyIn(use, lanes); }))
            return true;
        while (trail.size() > start)
            claims.erase(trail.pop_back_val());
        return false;
    }

    bool readsOnlyIn(Use &use, Lanes lanes) {
        auto *user = cast<Instruction>(use.getUser());
        if (auto *phi = dyn_cast<PHINode>(user))
            return phiReadsOnlyIn(*phi, phi->getIncomingBlock(use), lanes);
        if (Value *mask = enablingMask(user))
            return use != mask && isWithin(mask, lanes);
        if (const std::optional<Blend> blend = matchBlend(user); blend && use.getOperandNo() != 0) {
            const Lanes chosen(blend->mask, use.getOperandNo() == 2);
            if (isWithin(chosen, lanes))
                return true;
            if (const auto parts = splitIntersection(lanes); parts && isWithin(chosen, parts->second))
                return isReadOnlyIn(user, parts->first);
        }
        if (user->isIntDivRem() && !(use.getOperandNo() == 0 && takesAnyDividend(*user, lanes)))
            return false;
        return isLaneWise(*user) && isReadOnlyIn(user, lanes);
    }

    /// Past a phi, the lanes are those of the same mask, or of a phi that takes that mask along the same edge.
    bool phiReadsOnlyIn(PHINode &phi, BasicBlock *from, Lanes lanes) {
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
        return false;
    }

    /// Whether `division` cannot trap, whatever its dividend holds outside `lanes`.
    bool takesAnyDividend(const Instruction &division, Lanes lanes) {
        const std::optional<Blend> divisor = matchBlend(division.getOperand(1));
        if (divisor && match(divisor->off, m_One()))
            return isWithin(divisor->mask, lanes);
        return isSafeToSpeculativelyExecuteWithVariableReplaced(&division);
    }

    bool isWithin(Lanes inner, Lanes outer) {
        if (inner == outer)
            return true;
        budget -= kStepsPerProof;
        return known.isSubset(inner, outer);
    }

    const KnownMasks &known;
    const DominatorTree &dominators;
    /// Proved claims stay true as blends are dropped.
    DenseSet<Claim> claims;
    SmallVector<Claim> trail;
    int budget = 0;
};

/// A value that is read only under the mask of a skipped block need not be anything when the block is skipped.
bool dropSkippedValues(const AnyBranch &branch, const DominatorTree &dominators, LaneReaders &readers) {
    BasicBlock *from = branch.branch->getParent();
    if (!dominators.properlyDominates(from, branch.ifNone))
        return false;
    bool changed = false;
    for (PHINode &phi : branch.ifNone->phis()) {
        const auto *type = dyn_cast<VectorType>(phi.getType());
        if (!type || isMaskType(type) || isa<UndefValue>(phi.getIncomingValueForBlock(from)) ||
            type->getElementCount() != cast<VectorType>(branch.mask->getType())->getElementCount() ||
            !readers.areOnlyIn(&phi, branch.mask))
            continue;
        phi.setIncomingValueForBlock(from, PoisonValue::get(phi.getType()));
        changed = true;
    }
    return changed;
}

} // namespace

bool dropDeadLanes(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    const KnownMasks known(function, dominators);
    LaneReaders readers(known, dominators);
    bool changed = false;
    for (BasicBlock *block : post_order(&function)) {
        if (const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator()))
            changed |= dropSkippedValues(*branch, dominators, readers);
        for (Instruction &instruction : make_early_inc_range(reverse(*block))) {
            const std::optional<Blend> blend = matchBlend(&instruction);
            // Masks keep their form, which is what the proofs rest on.
            if (!blend || isMaskType(instruction.getType()))
                continue;
            if (readers.areOnlyIn(&instruction, blend->mask))
                instruction.replaceAllUsesWith(blend->on);
            else if (readers.areOnlyIn(&instruction, ~Lanes(blend->mask)))
                instruction.replaceAllUsesWith(blend->off);
            else
                continue;
            instruction.eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft
