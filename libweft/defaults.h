// The default arguments of exported functions, as constants that a caller such as Python can read.
#pragma once

#include "compiler/compilation.h"

namespace weft::library {

/// The symbol of the constant that is `weft_parameter::default_argument` for a parameter of the export called `name`.
std::string defaultSymbol(llvm::StringRef name, size_t parameter);

/// Adds those constants to the variant's programs, which have been checked and have no code yet.
void addDefaultArguments(Variant &variant);

} // namespace weft::library
