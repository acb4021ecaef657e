// The dispatcher's test of which variants may run.
#pragma once

#include "codegen/dispatch.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Defines `i32 ()`, which returns a bit for each variant that may run. It works that out once, on any thread.
llvm::Function *emitRunnableVariants(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module);

} // namespace weft
