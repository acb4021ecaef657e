// The interval in which every lane of an integer lies, unless it is poison. LLVM's known bits round each step up to a
// power of two, and so cannot tell that 77 * r + 150 * g + 29 * b fits sixteen bits.
#pragma once

#include "opt/context.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instruction.h>

namespace weft::analysis {

/// Remembers its answers, so no value that it has seen may be deleted while it is in use.
class Ranges {
public:
    llvm::ConstantRange of(llvm::Value *value) { return of(value, 0); }

    /// Whether `value` is unchanged by truncation to `bits` and extension back.
    bool fitsSigned(llvm::Value *value, unsigned bits) { return of(value).getMinSignedBits() <= bits; }
    bool fitsUnsigned(llvm::Value *value, unsigned bits) { return of(value).getActiveBits() <= bits; }

private:
    llvm::ConstantRange of(llvm::Value *value, unsigned depth);
    llvm::ConstantRange compute(llvm::Instruction &instruction, unsigned depth);

    llvm::DenseMap<llvm::Value *, llvm::ConstantRange> known;
};

} // namespace weft::analysis
