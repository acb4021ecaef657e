// Loads, stores and prefetches: between a block of an array, in any layout, and a matrix's home.
//
// A block that lies wholly inside its array is moved directly. For one at an edge, only the window inside the array
// is copied, to or from a whole block in the same layout, so no byte outside the array is touched.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/ir/operands.h"

namespace weft::matrix {

void emitLoad(const MatrixEmitter &out, llvm::Value *home, const StoredBlock &block);
void emitStore(const MatrixEmitter &out, llvm::Value *home, const StoredBlock &block);
/// The same for a block that is not wholly inside its array.
void emitLoadAtEdge(const MatrixEmitter &out, llvm::Value *home, const StoredBlock &block);
void emitStoreAtEdge(const MatrixEmitter &out, llvm::Value *home, const StoredBlock &block);
void emitPrefetch(const MatrixEmitter &out, const StoredBlock &block);

/// Whether the first `rows` and `columns` (i64 values) of the block lie inside the array, as whole lines if it is
/// packed.
llvm::Value *emitIsInside(const MatrixEmitter &out, const StoredBlock &block, llvm::Value *rows, llvm::Value *columns);
llvm::Value *emitIsInside(const MatrixEmitter &out, const StoredBlock &block);

/// The block's lines, wherever they fall.
Rows emitLinesOf(const MatrixEmitter &out, const StoredBlock &block);

} // namespace weft::matrix
