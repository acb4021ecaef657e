// Finds what loaded code needs from the process.
#pragma once

#include "compiler/compilation.h"
#include "libweft/include/weft.h"
#include "libweft/loader.h"

namespace weft::library {

/// An address for each symbol that the variant's `object` uses and does not define: the first of `given` that has its
/// name, or else the process's. It reports those that have none.
Symbols resolveImports(const Object &object, llvm::ArrayRef<weft_symbol> given, Variant &variant);

} // namespace weft::library
