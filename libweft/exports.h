// The `export` functions of a compilation.
#pragma once

#include "compiler/compilation.h"

namespace weft::library {

struct Export {
    const Function *function;
    TypeTable *types;
};

/// Each once, in the order of the sources.
std::vector<Export> exportsOf(const Variant &variant);

/// The symbol of the function that is `weft_function::call` for the export called `name`.
std::string stubSymbol(llvm::StringRef name);

/// Adds those functions to the variant's module.
void addCallStubs(Variant &variant);

} // namespace weft::library
