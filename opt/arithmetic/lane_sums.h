// Sums of narrow terms that a loop keeps in a varying integer, and of which only the total over all lanes is used. It
// does not matter which lane a term is added to, so `pmaddwd` and `psadbw` can add neighbouring lanes as they widen.
#pragma once

#include "builtins/target.h"
#include "opt/memory/ranges.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Whether `sum`, a phi in a loop of one block, is such a sum.
bool isPackableSum(llvm::PHINode &sum, Ranges &ranges);

/// What each turn adds to such a sum.
llvm::Value *addedTerm(llvm::PHINode &sum);

/// Adds up `terms`, which may have more lanes than the sum, over the turns of the one-block loop that `builder` is at
/// the end of and that `preheader` enters. Returns the running totals.
llvm::Value *emitPackedSum(llvm::IRBuilderBase &builder, llvm::Value *terms, llvm::BasicBlock *preheader,
                           const Target &target);

/// Prepares for terms to change lanes: one may then overflow where none did, and the total is right all the same.
void allowLanesToWrap(llvm::PHINode &sum);

/// `value` with all of `totals` added to one of its lanes.
llvm::Value *addToSum(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Value *totals);

} // namespace weft
