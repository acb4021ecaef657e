// Turns loops over all the elements of matrices into maps, so that they fuse as the operators do.
//
//     for (i = 0; i < length(c); ++i)                     map(t, f, c, bias)
//         set(c, i, get(c, i) + bias[col(c, i)])    =>    c = t             where f(x, bias) = x + bias[col]
//
// The loop must be one stretch of code that works lane by lane, but for an `if` that only sets elements, and writes
// nothing but matrices. Its iterations are then independent, and which instance has which element makes no difference.
#pragma once

#include "opt/context.h"

namespace weft::matrix {

void raiseElementLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

} // namespace weft::matrix
