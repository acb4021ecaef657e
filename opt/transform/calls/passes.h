// The passes that work across calls.
#pragma once

#include "opt/context.h"

namespace weft::transform::calls {

ModulePass inlineFormulas, specialiseMasks, propagateShapes, priceBuiltins, inlineHotCalls, findLocalParameters,
    markNoAlias, versionInPlace, promoteArguments;

/// Marks a copy of a function that is called only with every lane on.
constexpr llvm::StringLiteral kAllOnCopy = "weft.all-on";

} // namespace weft::transform::calls
