// The operations on single elements. With N program instances, element i of instance j is number `i * N + j` in
// row-major order, whatever the layout of the matrix's home.
#pragma once

#include "opt/matrix/ir/emitter.h"

namespace weft::matrix {

/// Each emits what `call` does, and returns its result if it has one.
llvm::Value *emitGet(const MatrixEmitter &out, const llvm::CallInst &call);
void emitSet(const MatrixEmitter &out, const llvm::CallInst &call);
llvm::Value *emitRow(const MatrixEmitter &out, const llvm::CallInst &call);
llvm::Value *emitColumn(const MatrixEmitter &out, const llvm::CallInst &call);

} // namespace weft::matrix
