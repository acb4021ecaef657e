// Builtins in LLVM IR: making calls to them and recognising those calls.
#pragma once

#include "builtins/builtins.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Marks, in its loop metadata, the loop over the whole gangs of a `foreach`.
constexpr llvm::StringLiteral kForeachLoop = "weft.foreach";

/// Calls a builtin. Each set of types has a declaration of its own, such as `__ispc_gather.v8f32.v8p.v8i1`.
llvm::CallInst *callBuiltin(llvm::IRBuilderBase &builder, Builtin builtin, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments);

/// The builtin that `value` calls or declares, if any.
std::optional<Builtin> builtinOf(const llvm::Value *value);

/// `value` as a call, if it calls `builtin`.
llvm::CallInst *asBuiltinCall(llvm::Value *value, Builtin builtin);

} // namespace weft
