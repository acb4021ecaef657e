// A straight-line `foreach` loop over narrow data, and what it takes to run several of its gangs at once.
#pragma once

#include "opt/arithmetic/lane_sums.h"
#include "opt/context.h"
#include "opt/memory/groups.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft {

/// `invariant + perLane * counter`
struct Linear {
    LaneShape invariant;
    std::int64_t perLane = 0;

    bool operator==(const Linear &) const = default;
};

/// An access, with the address of its lane 0.
struct Stream {
    llvm::Instruction *instruction;
    Footprint footprint;
    Linear first;
};

/// A test of the counter at which the gangs start: that `value`, less `other` if that is an address, is within
/// `lowest` and `highest` or, for two addresses, outside them.
struct GangTest {
    Linear value;
    std::optional<Linear> other;
    std::int64_t lowest;
    std::int64_t highest;
};

/// A loop of one block, `do ... while ((counter += width) < end)`.
struct GangLoop {
    llvm::BasicBlock *preheader;
    llvm::BasicBlock *body;
    llvm::BasicBlock *exit;
    llvm::PHINode *counter;
    llvm::Value *end;

    unsigned gangs = 1;
    /// The other phis. Each only has a term added to it, and only the total of its lanes is used.
    llvm::SmallVector<llvm::PHINode *, 1> sums;
    /// What each turn adds to each of the sums.
    llvm::SmallVector<Packing, 1> packings;
    /// The instructions of the body that matter for more than an address.
    llvm::SmallPtrSet<llvm::Instruction *, 16> needed;
    llvm::SmallVector<Stream, 0> streams;
    llvm::SmallVector<GangTest, 0> tests;
    /// Whether the tests can fail at the start of the range and pass later.
    bool hasEdges = false;
};

/// The parts of `loop`, if it has the right form and touches elements of 8 or 16 bits.
std::optional<GangLoop> matchGangLoop(const llvm::Loop &loop, unsigned width);

/// Fills in the rest of `loop`, and says whether to widen it. `shapes` must find likely shapes.
bool planWidening(GangLoop &loop, ShapeAnalysis &shapes, llvm::AAResults &aliases, const Target &target);

} // namespace weft
