// From a syntax tree to a typed tree.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/dialect.h"
#include "frontend/syntax/library.h"
#include "frontend/syntax/tree.h"
#include "frontend/tree/program.h"
#include "frontend/tree/source_index.h"
#include "target/settings.h"
#include "target/target.h"

namespace weft {

struct CheckOptions {
    syntax::Dialect dialect;
    /// If set, it is told what each name means.
    SourceIndex *index = nullptr;
};

/// Checks the declarations of one source file, and those of `library` that they use. If there were errors, the result
/// has nodes and types that stand for them, and is not fit for codegen.
std::unique_ptr<Program> check(const syntax::TranslationUnit &unit, syntax::Library &library, const Target &target,
                               const Settings &settings, Diagnostics &diagnostics, const CheckOptions &options = {});

/// Checks every declaration of `library` and every body that does not wait for a template argument. Programs check only
/// what they call, so this is how a test covers the rest.
std::unique_ptr<Program> checkLibrary(syntax::Library &library, const Target &target, const Settings &settings,
                                      Diagnostics &diagnostics);

} // namespace weft
