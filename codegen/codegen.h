// From typed trees to width-generic IR that calls the `__ispc_*` builtins.
#pragma once

#include "codegen/link/resolution.h"

#include <llvm/IR/Module.h>

namespace weft {

/// Fills `module`, which has its triple and data layout already, with the code of all the `units`.
///
/// With a `Settings::symbolSuffix`, the module still defines the program's public globals; the caller moves them to
/// the dispatch object.
void emitProgram(llvm::ArrayRef<TranslationUnit> units, const Resolution &resolution, const Target &target,
                 const Settings &settings, Diagnostics &diagnostics, llvm::Module &module);

} // namespace weft
