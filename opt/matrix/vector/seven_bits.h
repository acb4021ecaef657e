// Without VNNI, pmaddubsw multiplies unsigned by signed bytes in three instructions where widening takes four and a
// copy. It cannot saturate if either operand has only seven bits, and quantisers for such CPUs often leave the eighth
// unused for that reason. Where the compiler cannot see the ranges, a batch looks at its operands first.
#pragma once

#include "opt/matrix/vector/kernel.h"

namespace weft::matrix {

bool isWorthTestingRanges(const Target &target, ProductKind kind, BlockShape whole);

/// Runs the batch with pmaddubsw if that is exact, and by `otherwise` if not.
void callTestingKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                       const KernelArguments &arguments, KernelCaller &otherwise);

} // namespace weft::matrix
