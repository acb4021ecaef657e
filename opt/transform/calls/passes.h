// The passes that work across calls.
#pragma once

#include "opt/context.h"

namespace weft::transform::calls {

ModulePass inlineFormulas, specialiseMasks, propagateShapes, priceBuiltins, inlineHotCalls, findLocalParameters,
    markNoAlias, versionInPlace, promoteArguments;

/// Withdraws the claim that `function` only writes the callers' variables that it is passed: once its masked stores
/// have become blends, it reads them too.
void letLocalsBeRead(llvm::Function &function);

/// Marks a copy of a function that is called only with every lane on.
constexpr llvm::StringLiteral kAllOnCopy = "weft.all-on";

} // namespace weft::transform::calls
