// What `vectorise-loops` does to a function before LLVM's vectoriser runs, and undoes after it.
#pragma once

#include "opt/context.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::transform::uniform {

/// Freezes the values that the vectoriser would get wrong, so that it does not see what they are made of.
bool hideTraps(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// Offers the vectoriser variants of the function of `call`, for each number of lanes. Returns their declarations.
llvm::SmallVector<llvm::Function *> declareVariants(llvm::CallInst &call, bool isMasked, const Target &target);

/// A short floating-point recurrence, such as a sum, that has been taken out of a loop so that the rest can be
/// vectorised. In its place is a call that is handed the terms of each iteration.
struct HiddenRecurrence {
    llvm::AllocaInst *state;
    /// From the state and the terms to the next state.
    llvm::Function *step;
    /// The function of that call, and its variants.
    llvm::SmallVector<llvm::Function *> receivers;
};

std::optional<HiddenRecurrence> hideRecurrence(llvm::Loop &loop, const PassContext &context);
/// Replaces each call by the steps for its lanes, in order.
void restoreRecurrence(const HiddenRecurrence &recurrence, llvm::DominatorTree &dominators);

} // namespace weft::transform::uniform
