// The operands that are as cheap to have in 16 bits as in more: extensions of narrow values, constants and splats.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::ir {

bool isNarrowOperand(llvm::Value *value);

/// The low 16 bits of such an operand, computed where it is, so as to stay outside the same loops.
llvm::Value *emitNarrowOperand(llvm::IRBuilderBase &builder, llvm::Value *value);

/// Moves `builder` to just after the definition of `value`, if that is an instruction.
void moveAfter(llvm::IRBuilderBase &builder, llvm::Value *value);

} // namespace weft::ir
