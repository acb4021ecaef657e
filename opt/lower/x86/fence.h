// Fences: copies of a vector that cost no instruction, and that instruction selection cannot see through. A fence keeps
// the back end from matching a pattern that it would compile wrongly.
#pragma once

#include "opt/context.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::lower::x86 {

/// A fenced copy of a vector of numbers or pointers, with lanes of poison added until their count is a power of two
/// and they fill `leastBits`. A constant is only padded.
llvm::Value *padAndFence(llvm::IRBuilder<> &builder, llvm::Value *vector, unsigned leastBits = 128);

/// Replaces `shuffle` with one of its sources' padded and fenced copies.
void fenceSources(llvm::ShuffleVectorInst &shuffle, unsigned leastBits = 128);

/// Puts a fence on one operand of an instruction.
void fenceOperand(llvm::Use &operand);

/// Puts a fence between `instruction`, which is no phi, and all its users.
void fenceResult(llvm::Instruction &instruction);

} // namespace weft::lower::x86
