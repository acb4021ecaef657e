// The phases of the optimiser, and their passes in the order in which they run.
#pragma once

#include "builtins/builtins.h"
#include "opt/context.h"

#include <variant>

namespace weft {

/// The compilations that a pass is part of.
enum class When : std::uint8_t {
    Always,
    /// -O0 alone.
    Unoptimised,
    /// -O1 and above.
    Optimised,
    /// -O2 and above: the pass makes code larger.
    ForSpeed,
    /// As `ForSpeed`, unless the user has turned unrolling off.
    Unrolling,
    Reproducible,
    Sanitized,
};

struct PassRow {
    /// The name of a pass of weft's, or else LLVM's passes in the syntax of `opt -passes`. Where a phase has several
    /// runs of one, a label follows a space.
    llvm::StringLiteral text;
    When when;
};

struct Phase {
    llvm::StringLiteral name;
    llvm::ArrayRef<PassRow> rows;
    /// No builtin of these families may be called once it has run.
    llvm::ArrayRef<Family> lowers;
};

/// Runs are named as in "memory/sroa" and "masks/fold-masks unrolled".
struct PassOrder {
    llvm::StringLiteral earlier;
    llvm::StringLiteral later;
    llvm::StringLiteral reason;
};

struct NamedPass {
    llvm::StringLiteral name;
    std::variant<FunctionPass *, ModulePass *> run;
};

llvm::ArrayRef<Phase> phases();
llvm::ArrayRef<PassOrder> passOrder();
llvm::ArrayRef<NamedPass> namedPasses();

/// The rows of `phase` that run under `settings`.
llvm::SmallVector<llvm::StringRef, 0> rowsFor(const Phase &phase, const Settings &settings);

} // namespace weft
