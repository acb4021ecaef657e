// Divides vectors of unsigned 64-bit numbers, with products of 32-bit halves and shifts by a count for each lane.
#pragma once

#include "target/target.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::transform::arithmetic {

struct Divided {
    llvm::Value *quotient;
    llvm::Value *remainder;
};

/// A divisor, with what is worked out from it alone.
class LongDivisor {
public:
    /// `value` has at most `bits` bits in the lanes that are read. Any other lane may hold any number.
    LongDivisor(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned bits, const Target &target);

    Divided divide(llvm::IRBuilderBase &builder, llvm::Value *dividend, unsigned dividendBits) const;

private:
    llvm::Value *divisor;
    /// The position of its highest bit.
    llvm::Value *log;
    /// At most `2^(32 + log) / divisor`, and short of that by less than 1 part in 2^27. It has 32 bits.
    llvm::Value *reciprocal;
};

} // namespace weft::transform::arithmetic
