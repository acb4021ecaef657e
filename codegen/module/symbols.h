// The names of functions in the object file, which follow ISPC's.
#pragma once

#include "frontend/tree/program.h"

namespace weft {

/// The name by which ISPC code in other files calls `function`, such as "scale___vyfuni".
std::string maskedSymbol(const Function &function);

/// The name by which C calls an `export` or `extern "C"` function.
std::string cSymbol(const Function &function);

} // namespace weft
