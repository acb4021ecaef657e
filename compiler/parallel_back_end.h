// Runs the back end on the parts of a large module side by side.
#pragma once

#include "diagnostics/message.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft {

/// A run of a module's functions.
struct ModulePart {
    /// Their positions in the module.
    size_t begin = 0;
    size_t end = 0;
    size_t instructions = 0;
};

/// There is at most one part unless `module` is large enough for a split to save time, and would lose nothing in it.
std::vector<ModulePart> partition(const llvm::Module &module);

/// Writes the object file of `module`, which has no debug information, and may change it. The bytes do not depend on
/// the number of cores. The back end's errors go to the module's context. It returns a failure of `runOnThreads`.
std::optional<Message> emitObjectInParallel(llvm::Module &module, llvm::ArrayRef<ModulePart> parts,
                                            llvm::function_ref<std::unique_ptr<llvm::TargetMachine>()> makeMachine,
                                            llvm::raw_ostream &out);

} // namespace weft
