// `#pragma unroll`, `nounroll`, `pack`, `ignore warning`, `weft library` and `weft host_header`.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/dialect.h"
#include "frontend/syntax/library.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft::syntax {

/// What `#pragma ignore warning` has asked for the line of the next token.
enum class IgnoredWarnings : std::uint8_t { None, Performance, All };

/// What the pragmas so far ask of the text that follows.
struct PragmaState {
    IgnoredWarnings ignored = IgnoredWarnings::None;
    /// The N of `#pragma pack(N)`, or 0.
    std::uint8_t packing = 0;
    /// A `#pragma weft host_header` that waits for its `#include`.
    SourceLocation hostHeader;
};

/// A pragma on unrolling becomes tokens for the grammar, and an unknown pragma gets a warning.
void handlePragmas(clang::Preprocessor &preprocessor, Library &library, PragmaState &state, Dialect dialect,
                   Diagnostics &diagnostics);

} // namespace weft::syntax
