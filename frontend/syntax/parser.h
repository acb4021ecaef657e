// From tokens to a syntax tree.
#pragma once

#include "frontend/syntax/token_reader.h"
#include "frontend/syntax/tree.h"

namespace weft::syntax {

/// The top-level declarations. They are of no use if an error was reported.
llvm::ArrayRef<const Declaration *> parse(const Input &input);

} // namespace weft::syntax
