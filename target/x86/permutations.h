// The instructions that pick lanes by indices in a vector.
#pragma once

#include "target/target.h"

#include <llvm/IR/Intrinsics.h>

namespace weft::x86 {

struct Permuter {
    unsigned laneBits;
    unsigned registerBits;
    /// Less than a register if the instruction works within 128-bit blocks, and more if it reads two registers.
    unsigned tableBits;
    llvm::StringLiteral feature;
    llvm::Intrinsic::ID intrinsic;
};

/// The cheapest instruction, or null if going through memory a lane at a time is cheaper.
const Permuter *choosePermuter(const Target &target, unsigned laneBits, unsigned sourceLanes, unsigned resultLanes);

} // namespace weft::x86
