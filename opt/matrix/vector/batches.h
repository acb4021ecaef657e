// Carries out the plan for products (plan.h). The calls that a batch replaces are left for the caller to erase.
#pragma once

#include "opt/matrix/vector/kernel.h"
#include "opt/matrix/vector/plan.h"

namespace weft::matrix {

/// Whether the last run of a batch can be part of the kernel that uses its sum. That gains most where products are
/// fastest, and is simple where padding adds nothing: with the instructions that multiply bytes directly.
bool canEndInKernel(const Target &target, const Batch &batch);

/// Reads the arguments of a batch's last run, but for its result.
using LastRun = std::function<KernelArguments()>;

/// With `leavesLastRun`, that is for the caller to make, by what this returns.
LastRun emitBatch(const MatrixEmitter &out, const Batch &batch, bool leavesLastRun);

} // namespace weft::matrix
