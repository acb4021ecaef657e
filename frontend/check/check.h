// From a syntax tree to a typed tree.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/library.h"
#include "frontend/syntax/tree.h"
#include "frontend/tree/program.h"
#include "target/settings.h"
#include "target/target.h"

namespace weft {

/// Checks the declarations of one source file, and those of `library` that they use. Returns null if there were errors.
std::unique_ptr<Program> check(llvm::ArrayRef<const syntax::Declaration *> declarations, syntax::Library &library,
                               const Target &target, const Settings &settings, Diagnostics &diagnostics);

/// Checks every declaration of `library` and every body that does not wait for a template argument. Programs check only
/// what they call, so this is how a test covers the rest.
std::unique_ptr<Program> checkLibrary(syntax::Library &library, const Target &target, const Settings &settings,
                                      Diagnostics &diagnostics);

} // namespace weft
