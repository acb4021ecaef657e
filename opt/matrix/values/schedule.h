// Carries out a fused graph: finds memory for its roots, and runs their kernels as its writes need them.
//
// What a graph reads is read where it lies, as late as possible. It is copied only if it lies across an edge or in a
// layout that vectors cannot follow, or if it is still needed after a write that may change it. A root that is
// the same in each iteration of a loop, such as a widened operand, is computed before the loop.
#pragma once

#include "opt/matrix/values/overlap.h"
#include "opt/matrix/vector/batches.h"

namespace weft::matrix {

using LastRuns = llvm::DenseMap<const Batch *, LastRun>;

void emitGraph(const MatrixEmitter &out, const Graph &graph, const LastRuns &lastRuns,
               const std::optional<Overlap> &overlap);

} // namespace weft::matrix
