// What the passes that test the lanes of an address at run time have in common.
#pragma once

#include "opt/analysis/cost.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/access.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::transform::memory {

/// The likely shape of `access`, if it has conditions and is good enough to be worth testing them.
std::optional<LikelyShape> shapeWorthGuarding(const Access &access, ShapeAnalysis &shapes);

/// Adds `more` to `conditions`, unless they contradict each other.
bool mergeConditions(llvm::SmallVector<Condition> &conditions, llvm::ArrayRef<Condition> more);

/// Whether all the values from `least` to `greatest` meet `condition`.
llvm::Value *emitConditionTest(llvm::IRBuilderBase &builder, const Condition &condition, llvm::Value *least,
                               llvm::Value *greatest);

/// Whether a test that depends on data, and costs `test`, is worth making to spare gathers that cost `gathering`. They
/// start at `first`, in `loop` if that is not null.
bool isWorthTesting(const llvm::Instruction &first, const llvm::Loop *loop, double test, double gathering,
                    const Costs &costs);

/// `gather` itself, or the last of the instructions after it that take its fields apart.
llvm::Instruction &endOfGather(llvm::Instruction &gather);

void remarkOnGuard(const Access &access, const LikelyShape &likely, const PassContext &context);

} // namespace weft::transform::memory
