// Fitting a gang of any width to x86 instructions, and the expansions that do so.
#pragma once

#include "opt/context.h"

namespace weft::lower::x86 {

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

/// What `__ispc_dot` computes.
llvm::Value *createDot(llvm::IRBuilderBase &builder, const Target &target, unsigned form, llvm::Value *sum,
                       llvm::Value *left, llvm::Value *right);

/// The lanes of `source` that `indices` name, modulo their number.
llvm::Value *createPermute(llvm::IRBuilderBase &builder, const Target &target, llvm::Value *source,
                           llvm::Value *indices);

llvm::Value *expandPackedStore(llvm::IRBuilderBase &builder, const Target &target, llvm::CallInst &call);
llvm::Value *expandPackedLoad(llvm::IRBuilderBase &builder, const Target &target, llvm::CallInst &call);

} // namespace weft::lower::x86
