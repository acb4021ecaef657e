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
#include "opt/matrix/values/operations.h"
#include "opt/matrix/values/overlap.h"

namespace weft::matrix {

struct Region {
    std::unique_ptr<Graph> graph;
    /// In order. The graph does what they do, in the place of the last.
    llvm::SmallVector<llvm::Instruction *> operations;
    std::optional<Overlap> overlap;
};

struct TileUse {
    std::optional<Operand> streamed;
};
/// How a `matrix_mad` uses the tiles, if it does.
using TileChooser = llvm::function_ref<std::optional<TileUse>(const llvm::CallInst &)>;

/// Covers every operation on matrices but the foreign ones. It changes nothing.
std::vector<Region> findRegions(llvm::Function &function, const Operations &operations, Aliasing &aliasing,
                                const llvm::LoopInfo &loops, const PassContext &context, TileChooser tilesFor);

} // namespace weft::matrix
