// The form that the machine keeps a mask in.
#pragma once

#include "builtins/target.h"

#include <llvm/IR/Type.h>

namespace weft {

/// For a mask, an integer with a bit for each lane on AVX-512, and otherwise a vector of all-ones and zero lanes. Any
/// other type is its own machine type.
llvm::Type *machineType(llvm::Type *type, const Target &target);

} // namespace weft
