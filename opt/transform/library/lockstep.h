// Running several calls of one maths function side by side.
//
//     x = exp(a); y = exp(b)   =>   {x, y} = exp.2(a, b), whose instructions are those of the two calls in turn
//
// Each is one long chain, and ends in a test for rare inputs. One after another they overlap only as far as the core
// looks ahead. Side by side they share the test: a lane's result does not depend on whether the rare path is taken.
#pragma once

#include "opt/analysis/cost.h"

namespace weft::transform::library {

/// Replaces groups of `calls`, which are of pure functions and in the order of the code, by one call each.
void joinCalls(llvm::SmallVectorImpl<llvm::CallInst *> &calls, const Costs &costs);

} // namespace weft::transform::library
