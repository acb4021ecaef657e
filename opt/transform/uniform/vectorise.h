// What `vectorise-loops` and `vectorise-straight-code` do to a function before LLVM's vectorisers run, and after.
#pragma once

#include "opt/context.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace weft::transform::uniform {

/// Freezes the values that the vectoriser would get wrong, so that it does not see what they are made of.
bool hideTraps(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// The loads of `loop` that may read what a neighbouring store wrote an iteration or a few before, and those stores.
llvm::SmallSetVector<llvm::Instruction *, 8> findRecentPairs(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// In the vectorised loops, skips costly work that no lane needs.
void guardCostlyArms(const llvm::LoopInfo &loops, const PassContext &context);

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
