// Damages a program token by token. Most changes keep the syntax, so that they reach the checker and codegen.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::fuzz {

/// `text` with a few changes, which depend only on it and on `seed`.
std::string mutate(llvm::StringRef text, std::uint64_t seed);

} // namespace weft::fuzz
