// The macros that every program starts with.
#pragma once

#include "target/settings.h"
#include "target/target.h"

#include <string>

namespace weft::syntax {

/// The text of the directives that define them, followed by those for `definitions`, which are as after `-D`.
std::string predefinedMacros(const Target &target, const Settings &settings, llvm::ArrayRef<std::string> definitions);

} // namespace weft::syntax
