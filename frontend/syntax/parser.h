// From tokens to a syntax tree.
#pragma once

#include "frontend/syntax/token_reader.h"
#include "frontend/syntax/tree.h"

namespace weft::syntax {

/// After an error it goes on from the next statement or declaration.
TranslationUnit parse(const Input &input);

} // namespace weft::syntax
