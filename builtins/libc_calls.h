// The calls to the C library that both tile code and the dispatcher make.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Prints a line to standard error, as printf would, and aborts.
void emitAbort(llvm::IRBuilderBase &builder, const llvm::Twine &format, llvm::ArrayRef<llvm::Value *> arguments);

/// Asks Linux to let the process use tiles. The result is an i1: true if it may, and otherwise errno says why not.
llvm::Value *emitTileRequest(llvm::IRBuilderBase &builder);

} // namespace weft
