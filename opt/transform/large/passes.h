// The passes that keep LLVM's time in step with the size of a very large function.
#pragma once

#include "opt/context.h"

namespace weft::transform::large {

FunctionPass combineInstructions, cutLongBlocks;

} // namespace weft::transform::large
