// Proves that a branch around masked code only saves time: that the code would do nothing under an empty mask.
#pragma once

#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::analysis {

/// Whether going to `ifAny` with the mask empty leads to where `ifNone` does, with the same values and no effect.
///
/// `mayRun` is asked about each instruction on the way that has no side effect but is not safe to speculate, and about
/// each branch that could go either way. Loops that the way goes round must be in LCSSA form.
bool doesNothingWhenEmpty(const AnyBranch &branch, const KnownMasks &known, const llvm::LoopInfo &loops,
                          llvm::function_ref<bool(const llvm::Instruction &)> mayRun);

} // namespace weft::analysis
