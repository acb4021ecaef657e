// Without VNNI, pmaddubsw multiplies unsigned by signed bytes in three instructions where widening takes four and a
// copy. It cannot saturate if either operand has only seven bits, and quantisers for such CPUs often leave the eighth
// unused for that reason. Where the compiler cannot see the ranges, a batch looks at its operands: at the right
// ones while it multiplies them by the first few rows, which hides the time, and otherwise at the left ones.
#pragma once

#include "opt/matrix/vector/kernel.h"

namespace weft::matrix {

bool isWorthTestingRanges(const Target &target, ProductKind kind, BlockShape whole);

/// Runs the batch with pmaddubsw if that is exact, and by `otherwise` if not. Unless it is null at run time,
/// `fitting` points to the two addresses of an Extent whose bytes are known to fit a right operand. It starts empty,
/// and is kept for as long as no right operand changes.
void callTestingKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                       const KernelArguments &arguments, llvm::Value *fitting, KernelCaller &otherwise);

} // namespace weft::matrix
