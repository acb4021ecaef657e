// The values of literals, from spellings that the lexer has accepted. Each function reports what is wrong with one.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/token.h"
#include "frontend/syntax/tree.h"

namespace weft::syntax {

void readInteger(const Token &token, Integer &result, Diagnostics &diagnostics);
void readFloating(const Token &token, Floating &result);

/// The bytes between the quotes, with escapes resolved.
std::string readString(const Token &token, Diagnostics &diagnostics);

} // namespace weft::syntax
