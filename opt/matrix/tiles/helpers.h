// Small pieces of IR that the lowerings of tile code share.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::matrix {

/// A zeroed variable that all the objects of a program share.
llvm::GlobalVariable *sharedVariable(llvm::Module &module, llvm::StringRef name, llvm::Type *type);

/// If `condition` holds, prints a line to standard error, as printf would, and aborts.
void stopIf(llvm::IRBuilderBase &builder, llvm::Value *condition, const llvm::Twine &format,
            llvm::ArrayRef<llvm::Value *> arguments);

/// Fields of the tile configuration at `config`, as i64. `tile` is an i64 too.
llvm::Value *loadPalette(llvm::IRBuilderBase &builder, llvm::Value *config);
llvm::Value *loadStartRow(llvm::IRBuilderBase &builder, llvm::Value *config);
llvm::Value *loadRows(llvm::IRBuilderBase &builder, llvm::Value *config, llvm::Value *tile);
llvm::Value *loadRowBytes(llvm::IRBuilderBase &builder, llvm::Value *config, llvm::Value *tile);

} // namespace weft::matrix
