// Divides a graph into kernels. A kernel is one nest of loops, which computes a root or a write from the other roots
// and from memory. All that lies between is computed in registers, a vector or a block of sums at a time.
#pragma once

#include "opt/matrix/values/graph.h"

namespace weft::matrix {

/// Sets `users` and `isRoot` of each node.
void fuse(Graph &graph, const Target &target);

} // namespace weft::matrix
