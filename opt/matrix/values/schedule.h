// Carries out a fused graph: finds memory for its roots, and runs their kernels as its writes need them.
//
// What a graph reads is read where it lies, as late as possible. It is copied only if it lies across an edge or in a
// layout that vectors cannot follow, or if it is still needed after a write that may change it.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/values/graph.h"

namespace weft::matrix {

void emitGraph(const MatrixEmitter &out, const Graph &graph);

} // namespace weft::matrix
