// Finds a top-level declaration's extent and names without parsing it, fast enough to do for the whole library.
#pragma once

#include "frontend/syntax/names.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/StringSaver.h>

namespace weft::syntax {

struct Outline {
    /// Empty at the end of the file.
    llvm::StringRef text;
    llvm::SmallVector<std::pair<llvm::StringRef, NameKind>, 2> names;
};

/// Takes the first declaration off `text`. The names of operators are kept in `strings`.
Outline takeOutline(llvm::StringRef &text, llvm::StringSaver strings);

} // namespace weft::syntax
