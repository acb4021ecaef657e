// `#pragma unroll`, `nounroll`, `ignore warning` and `weft library`.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/library.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft::syntax {

/// What `#pragma ignore warning` has asked for the line of the next token.
enum class IgnoredWarnings : std::uint8_t { None, Performance, All };

/// A pragma on unrolling becomes tokens for the grammar, and an unknown pragma gets a warning.
void handlePragmas(clang::Preprocessor &preprocessor, Library &library, IgnoredWarnings &ignored,
                   Diagnostics &diagnostics);

} // namespace weft::syntax
