// The dispatch object of a build for several targets: it owns the plain names of the functions and the globals.
#pragma once

#include "codegen/link/resolution.h"

#include <llvm/IR/Module.h>

namespace weft {

/// One target's part of the build, as codegen left it.
struct DispatchVariant {
    const Target &target;
    const Settings &settings;
    llvm::ArrayRef<TranslationUnit> units;
    llvm::Module &module;
};

/// Fills `module`, and turns the variants' public globals into declarations. `variants` go from the least preferred to
/// the most. `module` shares its context with the first of them, and `diagnostics` are the first's too.
void emitDispatcher(llvm::ArrayRef<DispatchVariant> variants, Diagnostics &diagnostics, llvm::Module &module);

} // namespace weft
