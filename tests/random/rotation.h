// Which targets this CPU runs, and how files are dealt among them and among the compiler's options.
#pragma once

#include "tests/random/compile.h"

namespace weft::random {

/// Says on standard output which ones it cannot run.
std::vector<std::string> runnableTargets();

/// `base`, with the target and the further options that fall to the file with this number.
Configuration rotate(Configuration base, llvm::ArrayRef<std::string> targets, std::uint64_t file);

} // namespace weft::random
