// The names of functions in the object file, which follow ISPC's.
#pragma once

#include "frontend/tree/program.h"

namespace weft {

/// The name by which ISPC code in other files calls `function`, such as "scale___vyfuni". It ends in "_weft" if
/// ISPC would make the call differently, so that objects from the two compilers fail to link rather than run wrongly.
std::string maskedSymbol(const Function &function, const Target &target);

/// The name by which C calls an `export` or `extern "C"` function.
std::string cSymbol(const Function &function);

bool isVisibleToOtherFiles(const Function &function);

/// Whether its symbol is weak. Several files may instantiate or specialise one template, or include one inline
/// function.
bool mayRepeat(const Function &function);

} // namespace weft
