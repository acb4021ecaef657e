// Sees each token as Clang's preprocessor reads it: in text, in directives, and in the arguments of macros.
#pragma once

#include "diagnostics/diagnostics.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft::syntax {

/// Makes numbers end where the language says and not where C does, and stops macros that grow without bound.
void watchTokens(clang::Preprocessor &preprocessor, Diagnostics &diagnostics);

} // namespace weft::syntax
