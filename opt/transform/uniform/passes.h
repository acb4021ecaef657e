// The passes that let LLVM's scalar optimisations and vectorisers work on uniform loops.
#pragma once

#include "opt/context.h"

namespace weft::transform::uniform {

FunctionPass vectoriseStraightCode, scalariseShortGangs, threadBranches, recogniseIdioms, markShortLoops,
    unswitchUniformLoops, vectoriseLoops, markSlidingLoops;
ModulePass outlineRareBlocks;

/// Marks the declaration of a masked vector variant of a function. Its value is the name of the scalar function.
constexpr llvm::StringLiteral kVariantOf = "weft.variant-of";

/// Whether `function` is worth the time of these passes.
bool hasUniformLoop(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
/// The same, or whether it has a long stretch of uniform arithmetic, such as a product of small matrices.
bool hasScalarWork(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
/// Whether an innermost loop has a `switch` on a value that it does not change.
bool hasFixedSwitch(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace weft::transform::uniform
