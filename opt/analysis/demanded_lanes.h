// Which lanes of a value matter.
#pragma once

#include "opt/analysis/known_masks.h"

namespace weft::analysis {

/// Answers hold for as long as values are only replaced by others that agree with them in the lanes that are read.
class DemandedLanes {
public:
    /// If it `followsMemory`, a value that is stored to a local array is followed on from the loads of that array.
    DemandedLanes(const KnownMasks &known, const llvm::DominatorTree &dominators, bool followsMemory = false)
        : known(known), dominators(dominators), followsMemory(followsMemory) {}

    /// Whether `value` may hold anything outside `lanes`, even poison: every path from it runs through lane-wise
    /// operations that cannot trap, and ends where the other lanes are masked away. `lanes` must dominate `value`.
    bool areOnlyIn(llvm::Value *value, Lanes lanes);
    /// The same for one use of a value.
    bool areOnlyIn(llvm::Use &use, Lanes lanes);

private:
    using Claim = std::pair<llvm::Value *, llvm::PointerIntPair<llvm::Value *, 1, bool>>;

    bool isReadOnlyIn(llvm::Value *value, Lanes lanes);
    bool readsOnlyIn(llvm::Use &use, Lanes lanes);
    bool phiReadsOnlyIn(llvm::PHINode &phi, llvm::BasicBlock *from, Lanes lanes);
    bool storeIsReadOnlyIn(llvm::StoreInst &store, Lanes lanes);
    bool takesAnyDividend(const llvm::Instruction &division, Lanes lanes);
    bool isWithin(Lanes inner, Lanes outer);

    const KnownMasks &known;
    const llvm::DominatorTree &dominators;
    const bool followsMemory;
    llvm::DenseSet<Claim> claims;
    /// The claims of the current question, to be withdrawn if they fail.
    llvm::SmallVector<Claim> trail;
    llvm::DenseMap<const llvm::Value *, unsigned> exhaustions;
    int budget = 0;
};

} // namespace weft::analysis
