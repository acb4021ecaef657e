// Finds the operand of a product that streams past the other, which the enclosing loop uses again and again.
//
//     for (row ...)                 // `b` starts in the same place each time, and `a` does not
//         for (depth ...)
//             mad(c, load(a + row * k + depth), load(b + depth * 32))
//
// Where the depth is great, loading it with the `t1` hint leaves the first-level cache to the other.
#pragma once

#include "opt/matrix/vector/plan.h"

namespace weft::matrix {

std::optional<Operand> findStreamedOperand(const Step &step, const llvm::LoopInfo &loops);

} // namespace weft::matrix
