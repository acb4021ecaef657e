// Symbol resolution among the source files of one compilation.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/tree/program.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/ADT/MapVector.h>

namespace weft {

struct TranslationUnit {
    /// Of the source file, as the user gave it.
    llvm::StringRef path;
    Program *program;
};

struct Resolution {
    /// For a function that one file only declares, its definition in another.
    llvm::DenseMap<const Function *, const Function *> definitions;
    /// For each of those definitions, the name that joins its body to the calls when the modules are linked.
    llvm::MapVector<const Function *, std::string> bodyNames;
};

/// Matches declarations with definitions by their symbols, as a linker would. It reports a symbol with two definitions,
/// and a declaration whose type is not that of the definition.
Resolution resolveSymbols(llvm::ArrayRef<TranslationUnit> units, const Target &target, const Settings &settings,
                          Diagnostics &diagnostics);

} // namespace weft
