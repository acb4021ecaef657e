// Contraction: a product and a sum with one rounding.
#pragma once

#include "opt/context.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::transform::arithmetic {

/// `left * right + addend`, fused if the target can and the user has not forbidden it.
llvm::Value *createMultiplyAdd(llvm::IRBuilderBase &builder, llvm::Value *left, llvm::Value *right, llvm::Value *addend,
                               const PassContext &context);

} // namespace weft::transform::arithmetic
