// The library functions that stay single operations until their operands are known.
#pragma once

#include "builtins/calls.h"
#include "opt/context.h"

namespace weft::transform::library {

/// `abs`, `any`, the clamps, `lerp`, the dot products of short vectors and `length`; null for any other builtin.
llvm::Value *expandHighLevel(llvm::IRBuilderBase &builder, llvm::CallInst &call, Builtin builtin,
                             const PassContext &context);

} // namespace weft::transform::library
