// Proves that a branch around masked code only saves time: that the code would do nothing under an empty mask.
#pragma once

#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

namespace weft::analysis {

/// What may run under an empty mask, beyond what is always safe to speculate. By default that is nothing.
struct Speculation {
    /// Is asked of loads, divisions, writes to local arrays, and branches that could go either way.
    llvm::function_ref<bool(const llvm::Instruction &)> test;
    const llvm::PostDominatorTree *postDominators = nullptr;

    bool mayRun(const llvm::Instruction &instruction) const { return test && test(instruction); }
};

/// Whether going to `ifAny` with the mask empty leads to where `ifNone` does, with the same values and no effect. Loops
/// that the way goes round must be in LCSSA form.
bool doesNothingWhenEmpty(const AnyBranch &branch, const KnownMasks &known, const llvm::LoopInfo &loops,
                          const Speculation &allowed = {});

} // namespace weft::analysis
