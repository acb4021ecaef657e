// Which lanes of a vector hold the same value, whatever that is. What is loaded at a coordinate of a `foreach_tiled`
// repeats along the tile, and so does all that is computed from it.
#pragma once

#include "opt/context.h"

#include <llvm/IR/Function.h>

namespace weft::analysis {

/// For each lane, the first lane that has the same value.
using Repeats = llvm::SmallVector<int, 16>;

/// Lanes that repeat in both.
Repeats intersect(const Repeats &first, const Repeats &second);

/// Starts from the guess that all lanes of every instruction agree, and refines that until it holds round every loop.
class RepeatedLanes {
public:
    explicit RepeatedLanes(llvm::Function &function);

    /// `value` is a vector, or an array of vectors.
    Repeats of(llvm::Value *value) const;

private:
    Repeats compute(llvm::Instruction &instruction) const;

    llvm::DenseMap<const llvm::Value *, Repeats> known;
};

} // namespace weft::analysis
