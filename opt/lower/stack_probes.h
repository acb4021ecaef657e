// Stack probes, which make a stack overflow fault at the guard page rather than reach the memory beyond it.
#pragma once

#include "opt/context.h"

#include <llvm/IR/Module.h>

namespace weft::lower {

/// Makes every function touch each page of stack that it takes. Call it last, since passes create functions.
void probeStacks(llvm::Module &module);

} // namespace weft::lower
