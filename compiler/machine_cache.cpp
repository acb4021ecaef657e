#include "compiler/machine_cache.h"

namespace weft {

MachineCache::Machine MachineCache::take(const MachineDescription &description) {
    Machine machine = takeUsed(description);
    if (!machine)
        return createMachine(description);
    // The tables do not depend on these.
    machine->Options = description.options;
    return machine;
}

MachineCache::Machine MachineCache::takeUsed(const MachineDescription &description) {
    const std::scoped_lock lock(mutex);
    auto *found = llvm::find_if(machines, [&](const Machine &used) {
        return used->getTargetCPU() == description.cpu && used->getTargetFeatureString() == description.features &&
               used->getOptLevel() == description.level && used->getCodeModel() == description.codeModel;
    });
    if (found == machines.end())
        return nullptr;
    Machine machine = std::move(*found);
    machines.erase(found);
    return machine;
}

void MachineCache::keep(Machine used) {
    if (!used)
        return;
    const std::scoped_lock lock(mutex);
    if (machines.size() == kMostMachines)
        machines.erase(machines.begin());
    machines.push_back(std::move(used));
}

} // namespace weft
