// The strategies for a gather or scatter, among which `plan-accesses` chooses. Each says what it would cost, if it
// applies, and is described at the head of its file.
#pragma once

#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/transform/memory/groups.h"

namespace weft::transform::memory {

struct Plan {
    double cost;
    /// Emits the code, and splits no block.
    std::function<void()> carryOut;
};

/// What the strategies share in one function.
struct Planning {
    ShapeAnalysis &shapes;
    const KnownMasks &known;
    const PassContext &context;
    const Costs costs{context};
    Replacements replacements;
    ScratchMemory scratch;
    /// Steps that split blocks. They run last first, once the analyses are no longer needed.
    std::vector<std::function<void()>> lastSteps;
    /// Values that were emitted to look at an access, and may not be used.
    llvm::SmallVector<llvm::WeakTrackingVH> leftovers;
};

using Strategy = std::optional<Plan>(const Member &, Planning &);
Strategy planRows, planTable, planRisingIndex;

std::optional<Plan> planShuffles(const Group &group, Planning &planning);

/// Lane l of the result is `entries[index[l]]`, and is any value that is not poison if there is no such entry.
llvm::Value *emitPermute(llvm::IRBuilderBase &builder, llvm::Value *entries, llvm::Value *index);
/// What that costs, if the target has instructions for it.
std::optional<double> costOfPermute(unsigned elementBytes, unsigned entries, unsigned lanes, const Target &target);

} // namespace weft::transform::memory
