// Turns random programs into shared libraries, by running the compiler under test.
#pragma once

#include "tests/random/oracle.h"
#include "tests/random/verdict.h"

#include <llvm/ADT/ArrayRef.h>

namespace weft::random {

struct Tools {
    std::string compiler;
    /// `weft-opt`, which runs the compiler's back end alone.
    std::string backEnd;
    std::string linker;
    /// For the files in between.
    std::string folder;
};

/// One way to compile.
struct Configuration {
    std::string target;
    std::string level;
    std::vector<std::string> flags;
    /// Whether the final IR goes through the back end twice, at -O2 and at -O0.
    bool comparesBackEnds = false;

    bool mayFuse() const;
    /// The options of weft-random that select it.
    std::string options() const;
};

/// Compiles the programs as one file, and adds to `libraries` the path of one library for each back end.
Verdict compile(llvm::ArrayRef<Case> cases, const Tools &tools, const Configuration &configuration,
                std::vector<std::string> &libraries);

} // namespace weft::random
