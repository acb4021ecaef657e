// Keeps LLVM's target machines from one compilation for the next. A machine builds its tables of instructions when it
// is first used, which is a tenth of the time that a small kernel takes.
#pragma once

#include "opt/pipeline.h"

#include <mutex>

namespace weft {

/// Any number of threads may share it.
class MachineCache {
public:
    using Machine = std::unique_ptr<llvm::TargetMachine>;

    /// One that has been used before, or else a new one.
    Machine take(const MachineDescription &description);
    /// Takes a machine that is no longer in use, or null.
    void keep(Machine used);

private:
    Machine takeUsed(const MachineDescription &description);

    /// A compilation uses two, and each holds about a megabyte.
    static constexpr size_t kMostMachines = 8;

    /// Nothing is allocated under it, since a thread that runs out of memory does not unwind.
    std::mutex mutex;
    /// The oldest first.
    llvm::SmallVector<Machine, kMostMachines> machines;
};

} // namespace weft
