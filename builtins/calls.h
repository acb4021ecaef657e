// Builtins in LLVM IR: making calls to them and recognising those calls.
#pragma once

#include "builtins/builtins.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Marks, in its loop metadata, the loop over the whole gangs of a `foreach`.
constexpr llvm::StringLiteral kForeachLoop = "weft.foreach";

/// Marks the parameter that is a function's execution mask, which always has a lane on.
constexpr llvm::StringLiteral kMaskParameter = "weft.mask";

/// Marks a pointer parameter whose memory no other thread touches during the call. For a reference or a pointer to a
/// struct, its value is the size of that.
constexpr llvm::StringLiteral kUnsharedParameter = "weft.unshared";
/// Marks the test of a mask whose lanes the program expects to agree, as with `cif`.
constexpr llvm::StringLiteral kCoherent = "weft.coherent";
/// Marks the wrapper that lets other ISPC files call an `export` function under a mask. It is seldom used.
constexpr llvm::StringLiteral kMaskedTwin = "weft.twin";
/// Marks the address of an element at a varying index with the declared length of its array. Programs do index past
/// that, so it is only a hint.
constexpr llvm::StringLiteral kArrayLength = "weft.length";
/// The bits of a pointer to an `soa` type, from this one up, hold the position of its element in the block.
constexpr unsigned kSoaLaneShift = 48;

/// Marks the `alloca` of a varying variable that no other thread writes while its function does, wherever its address
/// goes.
constexpr llvm::StringLiteral kThreadPrivate = "weft.thread-private";

/// Gives the declaration of a builtin the attributes that say what it may do.
void describeBuiltin(llvm::Function &declaration, Builtin builtin);

/// Calls a builtin. Each set of types has a declaration of its own, such as `__ispc_gather.v8f32.v8p.v8i1`.
llvm::CallInst *callBuiltin(llvm::IRBuilderBase &builder, Builtin builtin, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments);

/// The builtin that `value` calls or declares, if any.
std::optional<Builtin> builtinOf(const llvm::Value *value);

/// `value` as a call, if it calls `builtin`.
llvm::CallInst *asBuiltinCall(llvm::Value *value, Builtin builtin);

} // namespace weft
