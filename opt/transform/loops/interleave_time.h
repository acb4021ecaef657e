// How long an iteration of a loop takes, alone or with others side by side.
//
// The model is a core that issues instructions in order, starts each when its operands are ready, and stalls when the
// oldest unfinished one is a window's length behind. Copies multiply the issue slots of what they do not share, and
// leave its latency alone. An inner loop is run for a few iterations, and its others are taken to be like the last.
#pragma once

#include "opt/analysis/cost.h"
#include "opt/transform/loops/interleave.h"

namespace weft::transform::loops {

class TimeModel {
public:
    TimeModel(const Interleaving &plan, const LoopAnalyses &analyses, const Costs &costs);

    double cyclesPerCopy(unsigned copies) const;
    /// The most vector registers that one copy needs at once in an innermost loop.
    unsigned registers() const { return mostRegisters; }
    /// False for a nest of short chains, where copies would only break up the inner loops' streams through memory.
    bool hasSomethingToHide() const;

private:
    struct Step {
        Timing timing;
        /// Its share of the window.
        double entries;
        /// The slots for which it keeps the divider busy. Other work goes on beside that.
        double dividing;
        /// The earlier steps that it waits for. For a phi, some are of the iteration before.
        llvm::SmallVector<unsigned, 3> operands;
        /// The registers that hold one copy's values meanwhile.
        unsigned live = 0;
        bool isPerCopy = false;
        /// Whether each copy waits for the one before.
        bool isInTurn = false;
    };
    /// The usual path through a loop: the numbers of its steps, with its inner loops in their places.
    struct Body {
        std::vector<std::variant<unsigned, std::unique_ptr<Body>>> parts;
        double iterations = 0;
        /// The share of the window that one copy takes, without the inner loops.
        double slots = 0;
        bool hasInnerLoops = false;
        bool gathers = false;
        bool isCounted = false;
        /// Whether lanes decide when it ends, and whether the copies then go through it together.
        bool diverges = false;
        bool isInTurn = false;
    };
    class Core;

    Body describe(const llvm::Loop &loop);
    void countRegisters(const llvm::Loop &loop, llvm::ArrayRef<const llvm::Instruction *> work);
    double measureRecurrence(llvm::function_ref<bool(const llvm::Instruction *)> counts) const;

    const Interleaving &plan;
    const LoopAnalyses &analyses;
    const Costs &costs;
    llvm::MapVector<const llvm::Instruction *, Step> steps;
    llvm::SmallPtrSet<const llvm::BasicBlock *, 8> rare, inTurn;
    Body whole;
    unsigned mostRegisters = 0;
    /// The cycles that each iteration adds to the chain through the carried phis.
    double carried = 0;
};

} // namespace weft::transform::loops
