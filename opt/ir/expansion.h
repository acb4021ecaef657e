// Replacing the calls of builtins.
#pragma once

#include "builtins/calls.h"
#include "opt/context.h"

namespace weft::ir {

/// Gives what replaces a call, having built it in front of the call, or null to leave the call alone. For a call with
/// no result, any value will do.
using Expansion =
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::CallInst &, Builtin, const PassContext &)>;

/// Offers each call of a builtin to `expansion`, in the order of the code, and says whether any was replaced.
bool replaceBuiltinCalls(llvm::Function &function, const PassContext &context, Expansion expansion);

} // namespace weft::ir
