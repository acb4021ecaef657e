// Rough timings of instructions, for deciding what to flatten and what to jam.
//
// LLVM's own cost model knows nothing of the builtins, and gives nearly every vector operation a latency of 1.
#pragma once

#include "builtins/builtins.h"
#include "builtins/target.h"

#include <llvm/IR/Instructions.h>

namespace weft {

struct Timing {
    /// Cycles from the operands to the result.
    unsigned latency;
    /// The share of the core that it takes up, where a simple vector operation takes 1.
    unsigned slots;
};

constexpr unsigned kSlotsPerCycle = 3;

/// For one register's worth of lanes.
Timing timingOf(Builtin builtin, const Target &target);
Timing timingOf(const llvm::Instruction &instruction, const Target &target);

/// The vector registers that a value of `type` fills: none for a scalar integer, or for a mask on AVX-512.
unsigned vectorRegistersFor(llvm::Type *type, const Target &target);

/// Whether the branch's weights say that it nearly always goes one way.
bool isLopsided(const llvm::Instruction &branch);

/// Whether the only way into `block` is the rare side of such a branch.
bool isRareBlock(const llvm::BasicBlock &block);

} // namespace weft
