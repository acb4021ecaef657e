// Runs the compiler on any text, and aborts if it breaks one of its promises.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::fuzz {

enum class Depth : std::uint8_t { Codegen, Object };

/// Returns whether the text compiled. The text also chooses the target and the options, so it reproduces a failure.
/// Deeply nested text needs a large stack.
bool exercise(llvm::StringRef text, Depth depth);

/// Those choices, as the compiler's options.
std::string describeOptions(llvm::StringRef text);

} // namespace weft::fuzz
