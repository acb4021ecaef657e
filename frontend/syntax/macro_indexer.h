// Adds to an editor's index what only the preprocessor knows: macros, includes, and the text that `#if` skips.
#pragma once

#include "frontend/tree/source_index.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft::syntax {

void indexMacros(clang::Preprocessor &preprocessor, SourceIndex &index);

} // namespace weft::syntax
