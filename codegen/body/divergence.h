// Where lanes can part company: which jumps only some lanes may take, and which branches are cheap enough to run
// without asking whether any lane wants them.
#pragma once

#include "frontend/tree/program.h"

#include <llvm/ADT/DenseMap.h>

namespace weft {

/// Kinds of jump, as bits.
constexpr unsigned kBreaks = 1;
constexpr unsigned kContinues = 2;
constexpr unsigned kReturns = 4;

/// The jumps that leave a statement.
struct Jumps {
    unsigned all = 0;
    /// Those that some lanes may take while others go on.
    unsigned divergent = 0;
};

class Divergence {
public:
    Jumps jumpsOutOf(const Stmt &stmt);

    /// Whether lanes may run different iterations of the loop, or different parts of the switch.
    bool diverges(const Loop &loop);
    bool diverges(const Switch &stmt);

    /// Whether any statement seen so far can be entered in the middle, by a `goto` or a nested `case`.
    bool hasSideEntrances() const { return sideEntrances; }

private:
    Jumps compute(const Stmt &stmt);

    llvm::DenseMap<const Stmt *, Jumps> known;
    bool sideEntrances = false;
    bool directlyInSwitch = false;
};

/// Whether running the code with every lane off is harmless, and costs about as much as a test and a branch.
bool isCheap(const Expr &expr);
bool isCheap(const Stmt &stmt);

} // namespace weft
