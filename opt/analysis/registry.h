// weft's analyses in LLVM's analysis manager. Each is kept until a pass changes its function, and
// `weft-opt --passes='print<name>'` shows it beside the IR.
#pragma once

#include "opt/context.h"

namespace weft::analysis {

/// A function's `KnownMasks`, `DemandedLanes`, `Ranges`, `ShapeAnalysis`, `LikelyShapes` or `Dependences`.
template <typename Analysis> Analysis &get(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

void registerAnalyses(llvm::FunctionAnalysisManager &analyses);

/// Prints `function` with what the analysis called `name` says of each instruction, or is null for an unknown name.
std::function<FunctionPass> findPrinter(llvm::StringRef name);

} // namespace weft::analysis
