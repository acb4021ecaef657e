// The passes, in the order in which they run.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

#include <variant>

namespace weft {

/// A pass returns whether it changed anything.
using FunctionPass = bool (*)(llvm::Function &, llvm::FunctionAnalysisManager &, const PassContext &);
using ModulePass = bool (*)(llvm::Module &, llvm::ModuleAnalysisManager &, const PassContext &);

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
    Sanitized,
};

struct PassRow {
    /// The name of a pass of weft's, or else LLVM's passes in the syntax of `opt -passes`.
    llvm::StringLiteral name;
    When when;
    std::variant<std::monostate, FunctionPass, ModulePass> run = {};
};

/// `earlier` has a row before the last row of `later`.
struct PassOrder {
    llvm::StringLiteral earlier;
    llvm::StringLiteral later;
    llvm::StringLiteral reason;
};

llvm::ArrayRef<PassRow> passTable();
llvm::ArrayRef<PassOrder> passOrder();

/// The names of the rows that run under `settings`.
llvm::SmallVector<llvm::StringRef, 0> passesFor(const Settings &settings);

} // namespace weft
