// The passes that fold the library's builtins, and expand those that are the same on every target.
#pragma once

#include "opt/context.h"

namespace weft::transform::library {

FunctionPass foldLibrary, expandPortable;
ModulePass expandMaths;

} // namespace weft::transform::library
