// Compiles random programs and compares what they do with what the oracle says.
#pragma once

#include "tests/random/oracle.h"

#include <llvm/ADT/ArrayRef.h>

namespace weft::random {

struct Case {
    Program program;
    std::vector<Outcome> expected;
};

/// One way to compile.
struct Build {
    std::string compiler;
    std::vector<std::string> flags;
    std::string linker;
    /// For the files in between.
    std::string folder;
};

struct Verdict {
    enum Kind : std::uint8_t { Right, Refused, CompilerCrashed, Crashed, Wrong };
    Kind kind = Right;
    std::string detail;
};

/// Compiles the programs as one file and runs each. If that file does not compile, it tries them one by one.
std::vector<Verdict> tryCases(llvm::ArrayRef<Case> cases, const Build &build);

/// A smaller program that fails in the same way.
Case reduce(Case failing, Verdict::Kind kind, const Build &build);

} // namespace weft::random
