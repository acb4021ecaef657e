// The least and greatest values that a scalar takes during a loop, computed before the loop.
#pragma once

#include "opt/context.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::analysis {

class LoopBounds {
public:
    /// `loop` must have a preheader.
    LoopBounds(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

    /// Whether `value` can be bounded while no iteration of any loop moves it by more than `mostStep`, if that is
    /// given.
    bool canBound(const llvm::SCEV *value, std::optional<std::int64_t> mostStep);

    struct Interval {
        llvm::Value *least;
        llvm::Value *greatest;
    };

    /// The bounds of a 64-bit value. They are right if `assumptions()` holds.
    Interval emit(const llvm::SCEV *value) { return emit(value, /*isSigned=*/true); }
    llvm::Value *assumptions() const { return assumed; }

private:
    Interval emit(const llvm::SCEV *value, bool isSigned);
    Interval emitRecurrence(const llvm::SCEVAddRecExpr &recurrence, bool isSigned);
    llvm::Value *emitInvariant(const llvm::SCEV *value, bool isSigned);
    bool isInvariant(const llvm::SCEV *value);
    void assumeWithin(Interval interval, std::int64_t lowest, std::int64_t highest);

    const llvm::Loop &loop;
    llvm::ScalarEvolution &evolution;
    llvm::SCEVExpander expander;
    llvm::IRBuilder<> builder;
    llvm::Value *assumed;
};

} // namespace weft::analysis
