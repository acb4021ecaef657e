// The passes that turn masks and accesses to memory into LLVM's own operations.
#pragma once

#include "opt/context.h"

namespace weft::lower {

FunctionPass lowerBlends, lowerMasks, lowerConsecutive, lowerIndexed, zeroUndefined, widenMasks, updateLanes,
    indexLanes, alignSpills;
ModulePass passMasks;

} // namespace weft::lower
