// Turns the operations of a function, which refer to matrices by their addresses, into graphs of values.
//
//     fill(t, 0); mad(t, a, b)
//     map(u, f, t); copy(c, u)     =>     write(out, f(product(0, a, b)))
//     store(c, out)
//
// A region is a stretch of one block whose operations can all wait for its last one. Within it a variable is only a
// name for a node. It is written at the end if a later region may read it, and has just one row or column if all the
// values that it is given have.
#pragma once

#include "opt/matrix/values/graph.h"
#include "opt/matrix/vector/plan.h"

namespace weft::matrix {

struct Region {
    std::unique_ptr<Graph> graph;
    /// In order. The graph does what they do, in the place of the last.
    llvm::SmallVector<llvm::Instruction *> operations;
};

/// Covers every operation on matrices but those of batches and those on single elements. It changes nothing.
std::vector<Region> findRegions(llvm::Function &function, const ProductPlan &plan, Aliasing &aliasing,
                                const PassContext &context, llvm::function_ref<bool(const llvm::CallInst &)> usesTiles);

} // namespace weft::matrix
