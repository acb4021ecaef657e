// A kernel for elements that the target cannot multiply as they are. The plain kernel widens an operand again for each
// block of registers that uses it. This one widens a slice of depth once, to buffers for its even and its odd elements,
// and runs the kernel of the wider type on those two products.
#pragma once

#include "opt/matrix/vector/kernel.h"

namespace weft::matrix {

bool isWorthWideningFirst(const Target &target, ProductKind kind, BlockShape whole);

void callWideningKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                        const KernelArguments &arguments);

} // namespace weft::matrix
