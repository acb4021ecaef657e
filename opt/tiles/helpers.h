// Building the small internal functions that lowered tile code calls.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

using HelperBody = llvm::function_ref<void(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> parameters)>;

/// A new internal function, which returns nothing.
llvm::Function *defineHelper(llvm::Module &module, const llvm::Twine &name, llvm::ArrayRef<llvm::Type *> parameters,
                             HelperBody body);

/// Calls the module's helper `name`, which `body` defines on first use.
void callHelper(llvm::IRBuilderBase &builder, const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments,
                HelperBody body);

/// A zeroed variable that all the objects of a program share.
llvm::GlobalVariable *sharedVariable(llvm::Module &module, llvm::StringRef name, llvm::Type *type);

/// If `condition` holds, prints a line to standard error, as printf would, and aborts.
void stopIf(llvm::IRBuilderBase &builder, llvm::Value *condition, const llvm::Twine &format,
            llvm::ArrayRef<llvm::Value *> arguments);

/// Room on the stack of the builder's function, aligned to a cache line.
llvm::AllocaInst *allocateBytes(llvm::IRBuilderBase &builder, std::uint64_t bytes, const llvm::Twine &name);

llvm::Value *byteOffset(llvm::IRBuilderBase &builder, llvm::Value *address, std::uint64_t bytes);

/// Fields of the tile configuration at `config`, as i64. `tile` is an i64 too.
llvm::Value *loadPalette(llvm::IRBuilderBase &builder, llvm::Value *config);
llvm::Value *loadStartRow(llvm::IRBuilderBase &builder, llvm::Value *config);
llvm::Value *loadRows(llvm::IRBuilderBase &builder, llvm::Value *config, llvm::Value *tile);
llvm::Value *loadRowBytes(llvm::IRBuilderBase &builder, llvm::Value *config, llvm::Value *tile);

} // namespace weft
