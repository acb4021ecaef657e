// What the expansions of the library's builtins share.
#pragma once

#include "builtins/calls.h"
#include "opt/context.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace weft {

/// Gives what replaces a call, having built it in front of the call, or null to leave the call alone. For a call with
/// no result, any value will do.
using Expansion =
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::CallInst &, Builtin, const PassContext &)>;

/// Offers each call of a builtin to `expansion`, in the order of the code, and says whether any was replaced.
bool replaceBuiltinCalls(llvm::Function &function, const PassContext &context, Expansion expansion);

/// The lanes of a vector; 1 for a scalar.
unsigned laneCount(const llvm::Value *value);

/// `count` lanes of `vector` from `first` on, going round if it has too few.
llvm::Value *sliceLanes(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned first, unsigned count);

/// Cuts `operands`, which have equally many lanes, into pieces of `lanes` and joins what `apply` makes of each.
llvm::Value *mapPieces(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands, unsigned lanes,
                       llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> apply);

/// Calls an x86 intrinsic with `operands` reinterpreted as its leading parameters, and every lane on.
llvm::Value *callInstruction(llvm::IRBuilderBase &builder, llvm::Intrinsic::ID intrinsic,
                             llvm::ArrayRef<llvm::Value *> operands);

/// One encoding of a lane-wise instruction.
struct Encoding {
    unsigned laneBits;
    unsigned registerBits;
    llvm::StringLiteral feature;
    llvm::Intrinsic::ID intrinsic;
};

/// Applies the best of `encodings`, which are listed narrowest first, to operands of any width. The result has the type
/// of the first operand, and is null if the target has none of them.
llvm::Value *applyInstruction(llvm::IRBuilderBase &builder, const Target &target, llvm::ArrayRef<Encoding> encodings,
                              llvm::ArrayRef<llvm::Value *> operands);

/// `abs`, `any`, the clamps, `lerp`, the dot products of short vectors and `length`; null for any other builtin.
llvm::Value *expandHighLevel(llvm::IRBuilderBase &builder, llvm::CallInst &call, Builtin builtin,
                             const PassContext &context);

/// An estimate of `1 / operand`, or of `1 / sqrt(operand)`, to at least 11 bits.
llvm::Value *createEstimate(llvm::IRBuilderBase &builder, const Target &target, llvm::Value *operand, bool ofRoot);

/// The packed dot products; null for any other builtin.
llvm::Value *expandPackedDot(llvm::IRBuilderBase &builder, const Target &target, llvm::CallInst &call, Builtin builtin);

/// The lanes of `source` that `indices` name, modulo their number.
llvm::Value *createPermute(llvm::IRBuilderBase &builder, const Target &target, llvm::Value *source,
                           llvm::Value *indices);

llvm::Value *expandPackedStore(llvm::IRBuilderBase &builder, const Target &target, llvm::CallInst &call);
llvm::Value *expandPackedLoad(llvm::IRBuilderBase &builder, const Target &target, llvm::CallInst &call);

} // namespace weft
