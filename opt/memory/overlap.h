// What weft assumes of the arrays that a function is passed: two of them start at the same address, as in an in-place
// call, or the parts that the function touches do not overlap.
#pragma once

#include <llvm/IR/Value.h>

namespace weft {

/// Whether two different objects, as `getUnderlyingObject` finds them, fall under that assumption.
bool areSameOrDisjoint(const llvm::Value *first, const llvm::Value *second);

} // namespace weft
