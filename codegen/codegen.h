// From a typed tree to width-generic IR that calls the `__ispc_*` builtins.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/IR/Module.h>

namespace weft {

/// Fills `module`, which has its triple and data layout already.
///
/// With a `Settings::symbolSuffix`, the module still defines the program's public globals; the caller moves them to
/// the dispatch object.
void emitProgram(Program &program, const Target &target, const Settings &settings, Diagnostics &diagnostics,
                 llvm::Module &module);

} // namespace weft
