// The passes that work across calls.
#pragma once

#include "opt/context.h"

namespace weft::transform::calls {

ModulePass inlineFormulas, specialiseMasks, priceBuiltins, inlineHotCalls, findLocalParameters, markNoAlias,
    versionInPlace;

} // namespace weft::transform::calls
