// Compiles random programs, runs them and checks what they do.
#pragma once

#include "tests/random/compile.h"

namespace weft::random {

/// Compiles the programs as one file and runs each. If that file does not compile, it tries them one by one.
std::vector<Verdict> tryCases(llvm::ArrayRef<Case> cases, const Tools &tools, const Configuration &configuration);

/// A smaller program that fails in the same way.
Case reduce(Case failing, Verdict::Kind kind, const Tools &tools, const Configuration &configuration);

} // namespace weft::random
