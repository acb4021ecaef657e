// The bounds that keep the time, memory and stack of a compilation in proportion. docs/limits.md lists them.
#pragma once

#include <cstdint>

namespace weft::syntax {

/// Brackets of any kind that are open at once.
constexpr unsigned kMaxNesting = 1024;

/// Nodes on a path through the syntax tree. Each term of a sum and each `else if` adds one.
constexpr unsigned kMaxTreeDepth = 10'000;

/// `*`, `&`, `[]` and `()` in one declarator.
constexpr unsigned kMaxDerivations = 256;

/// Tokens that the preprocessor handles for one source file, in macros and their arguments too.
constexpr std::uint64_t kMaxTokens = 20'000'000;

/// Tokens in the expanded condition of one `#if`.
constexpr unsigned kMaxConditionTokens = 20'000;

} // namespace weft::syntax
