// The internal functions that passes generate and call, and room in a function's frame.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::matrix {

using RoutineBody = llvm::function_ref<void(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> parameters)>;

/// A new function that returns nothing and is never inlined. It is built for the same machine, and under the same
/// checks, as `caller`.
llvm::Function *defineRoutine(llvm::Function &caller, const llvm::Twine &name, llvm::ArrayRef<llvm::Type *> parameters,
                              RoutineBody body);

/// Calls the module's routine `name`, which `body` defines on first use. So the name must say all that the code
/// depends on.
void callRoutine(llvm::IRBuilderBase &builder, const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments,
                 RoutineBody body);

/// Room on the stack of the builder's function, aligned to a cache line.
llvm::AllocaInst *allocateBytes(llvm::IRBuilderBase &builder, std::uint64_t bytes, const llvm::Twine &name);

} // namespace weft::matrix
