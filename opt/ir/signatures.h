// Changing what an internal function takes and returns.
#pragma once

#include "target/target.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::ir {

/// A function of `type` that takes over the name and the code of `old`, which still uses the old parameters. Its own
/// parameters and its result have no attributes.
llvm::Function *moveBody(llvm::Function &old, llvm::FunctionType *type);

/// A value in its `machineType`, and back as `type`. LLVM would pass a mask as bytes.
llvm::Value *toMachineForm(llvm::IRBuilderBase &builder, llvm::Value *value, const Target &target);
llvm::Value *fromMachineForm(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Type *type);

/// Ends the builder's block by passing its function's arguments to `copy`, and returning what that does.
void returnFromCopy(llvm::IRBuilderBase &builder, llvm::Function &copy);

} // namespace weft::ir
