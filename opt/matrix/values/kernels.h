// The nests of loops that compute a node into memory. Whatever they cannot compute in registers is there already.
#pragma once

#include "opt/matrix/values/evaluator.h"
#include "opt/matrix/vector/kernel.h"

namespace weft::matrix {

/// The nodes that are computed along with `node`, which is the first, and then those that they read from memory.
llvm::SmallVector<const Node *> nodesOfKernel(const Node &node, ViewFinder viewOf);

/// For a kernel with no product. Rows from `neededRows` on, unless that is null, may be left as they are.
void emitElements(const MatrixEmitter &out, const Node &node, const View &to, llvm::Value *neededRows,
                  ViewFinder viewOf);

/// The same for rows `first` to before `end`, which are i64 values. There is at least one, and `to` is row-major.
void emitRowsOfElements(const MatrixEmitter &out, const Node &node, const View &to, llvm::Value *first,
                        llvm::Value *end, ViewFinder viewOf);

/// For a kernel that has `product`, the last of its chain, in vector registers. `to` is row-major.
void emitProducts(const MatrixEmitter &out, const Node &node, const Node &product, const View &to,
                  llvm::Value *neededRows, ViewFinder viewOf);

/// For a kernel that has `end`, the last run of a batch with these arguments. `to` is row-major.
void emitBatchEnd(const MatrixEmitter &out, const Node &node, const Node &end, KernelArguments arguments,
                  const View &to, llvm::Value *neededRows, ViewFinder viewOf);

/// `to` is dense. `partial` has room for a register of each row.
void emitReduction(const MatrixEmitter &out, const Node &reduction, const View &to, llvm::Value *partial,
                   ViewFinder viewOf);

} // namespace weft::matrix
