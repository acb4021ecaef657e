// Carries out a fused graph: finds memory for its roots, and runs their kernels as its writes need them.
//
// What a graph reads is read where it lies, as late as possible. It is copied only if it lies across an edge or in a
// layout that vectors cannot follow, or if it is still needed after a write that may change it.
#pragma once

#include "opt/matrix/values/graph.h"
#include "opt/matrix/vector/batches.h"

namespace weft::matrix {

using LastRuns = llvm::DenseMap<const Batch *, LastRun>;

void emitGraph(const MatrixEmitter &out, const Graph &graph, const LastRuns &lastRuns);

} // namespace weft::matrix
