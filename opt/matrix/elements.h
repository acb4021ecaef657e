// The operations on a matrix's elements. With N program instances, element i of instance j is number `i * N + j` in
// the matrix's home, so getting and setting are a vector load and a masked store.
#pragma once

#include "opt/matrix/emitter.h"

namespace weft {

/// Each emits what `call` does, and returns its result if it has one.
llvm::Value *emitGet(const MatrixEmitter &out, const llvm::CallInst &call);
void emitSet(const MatrixEmitter &out, const llvm::CallInst &call);
llvm::Value *emitRow(const MatrixEmitter &out, const llvm::CallInst &call);
llvm::Value *emitColumn(const MatrixEmitter &out, const llvm::CallInst &call);
void emitFill(const MatrixEmitter &out, const llvm::CallInst &call);

} // namespace weft
