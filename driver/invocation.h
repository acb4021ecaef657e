// From parsed options to an Invocation.
#pragma once

#include "compiler/invocation.h"
#include "driver/words.h"

namespace weft {

/// The options that say how messages look, which are needed before the others can be checked.
DiagnosticOptions readDiagnosticOptions(const llvm::opt::ArgList &arguments);

/// Nothing if `diagnostics` has errors by the end.
std::optional<Invocation> readInvocation(const ParsedWords &words, Diagnostics &diagnostics);

/// The same for a program that has `sources` to compile, and takes the command's options for them. The default target
/// is `host`, no output need be named, and messages have no colour unless an option asks for it.
std::optional<Invocation> readOptions(llvm::ArrayRef<const char *> options, llvm::ArrayRef<std::string> sources,
                                      Diagnostics &diagnostics);

} // namespace weft
