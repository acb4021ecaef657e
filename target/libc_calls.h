// Calls from generated code to C functions.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Calls the C function `name`, and declares it with the types of `arguments`.
llvm::CallInst *callC(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                      llvm::ArrayRef<llvm::Value *> arguments);

/// The same for a function such as printf, whose declaration ends in `...` after the `fixed` arguments.
llvm::CallInst *callVariadicC(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> fixed, llvm::ArrayRef<llvm::Value *> rest);

/// Prints a line to standard error, as printf would, and aborts.
void emitAbort(llvm::IRBuilderBase &builder, const llvm::Twine &format, llvm::ArrayRef<llvm::Value *> arguments);

/// The byte that is set once Linux has granted the tiles. Exactly the objects that ask for them define it.
constexpr llvm::StringLiteral kTilesPermitted = "__weft_tiles_permitted";

/// Asks Linux to let the process use tiles. The result is an i1: true if it may, and otherwise errno says why not.
llvm::Value *emitTileRequest(llvm::IRBuilderBase &builder);

} // namespace weft
