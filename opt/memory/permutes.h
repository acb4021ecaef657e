// What it costs to pick elements from a vector by indices that are known only at run time.
#pragma once

#include "opt/context.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Roughly, in instructions; nothing if the target has no instruction for it, or would need too many.
std::optional<unsigned> permuteCost(unsigned elementBytes, unsigned entries, unsigned lanes,
                                    const PassContext &context);

/// Lane l of the result is `entries[index[l]]`, and is any value that is not poison if there is no such entry.
llvm::Value *emitPermute(llvm::IRBuilderBase &builder, llvm::Value *entries, llvm::Value *index);

} // namespace weft
