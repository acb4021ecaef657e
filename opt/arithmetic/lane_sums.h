// Sums of narrow terms that a loop keeps in a varying integer, and of which only the total over all lanes is used. It
// does not matter which lane a term is added to, so `pmaddwd` and `psadbw` can add neighbouring lanes as they widen.
#pragma once

#include "builtins/target.h"
#include "opt/memory/ranges.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Two vectors whose lanes are multiplied, or for bytes subtracted, to give the terms.
struct Packing {
    llvm::Value *left;
    llvm::Value *right;
    bool isDifferenceOfBytes;
};

/// What each turn adds to `sum`, a phi in a loop of one block, if it is such a sum.
std::optional<Packing> packingOfSum(llvm::PHINode &sum, Ranges &ranges);

/// Adds up the terms, which may have more lanes than the sum, over the turns of the one-block loop that `builder` is at
/// the end of and that `preheader` enters. Returns the running totals.
llvm::Value *emitPackedSum(llvm::IRBuilderBase &builder, const Packing &packing, llvm::BasicBlock *preheader,
                           const Target &target);

/// Prepares for terms to change lanes: one may then overflow where none did, and the total is right all the same.
void allowLanesToWrap(llvm::PHINode &sum);

/// `value` with all of `totals` added to one of its lanes.
llvm::Value *addToSum(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Value *totals);

} // namespace weft
