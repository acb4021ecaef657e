// Software pipelining of the element-wise work on a sum in tiles. The vector units would wait for the tile stores, and
// the tiles for the vector units. So one block's work is put off, and done a few rows at a time between the products of
// the next block.
//
//     for (block ...) {                         for (block ...) {
//         for (depth ...)                           for (depth ...)
//             mad(c, a, b)                =>            { mad(c, a, b); a few rows of the earlier block's work }
//         store(f(c), out)                          the rest of that work; spare = c; work = store(f(spare), out)
//     }                                         }
//                                               the rest of the work
//
// Nothing else in the outer loop may touch what that work writes, or write what it reads.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/values/graph.h"

namespace weft::matrix {

struct Overlap {
    /// The `Read` of the sum's variable.
    const Node *sum = nullptr;
    /// The end of an iteration over depth, and the rows whose work takes about as long as its products.
    llvm::Instruction *step = nullptr;
    unsigned rowsPerStep = 0;
    /// Where the work must be finished.
    llvm::SmallVector<llvm::BasicBlock *, 1> exits;
};

/// For the fused graph of `operations`. `staysInTiles` is asked of a `matrix_mad`.
std::optional<Overlap> findOverlap(const Graph &graph, llvm::ArrayRef<llvm::Instruction *> operations,
                                   Aliasing &aliasing, const llvm::LoopInfo &loops,
                                   llvm::function_ref<bool(llvm::CallInst &)> staysInTiles);

/// Emits the work for rows `first` to before `end`, which are i64 values. There is at least one.
using RowWork = llvm::function_ref<void(llvm::Value *first, llvm::Value *end)>;

/// Puts off `work` for the first `rows` rows, from where the builder is, unless `isUrgent` (an i1) holds. The earlier
/// block's is finished before `reuse`, from where on the memory that it reads may be overwritten.
void putOff(const MatrixEmitter &out, const Overlap &overlap, llvm::Instruction &reuse, llvm::Value *rows,
            llvm::Value *isUrgent, RowWork work);

} // namespace weft::matrix
