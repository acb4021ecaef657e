// Vector variants of scalar functions, as the loop vectoriser knows them.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft {

/// Marks the declaration of a masked variant. Its value is the name of the scalar function.
constexpr llvm::StringLiteral kVariantOf = "weft.variant-of";

} // namespace weft
