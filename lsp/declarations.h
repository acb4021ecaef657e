// Declarations as text for people, and their extent in the source.
#pragma once

#include "lsp/snapshot.h"

namespace weft::lsp {

/// `name` with the full type, such as "const uniform float values[4]".
std::string declare(const Type *type, StringRef name);

/// One line that declares what `occurrence` means, with every variability written out. A template or a macro is as it
/// stands in the source.
std::string describe(const Snapshot &snapshot, const Occurrence &occurrence);

/// The whole declaration that declares `name`, with a body if it has one.
StringRef extentOf(const Spelling &name);

/// The name in the first declaration of what `occurrence` means, or the use of the macro that pasted it together.
Spelling declarationOf(const Snapshot &snapshot, const Occurrence &occurrence);

} // namespace weft::lsp
