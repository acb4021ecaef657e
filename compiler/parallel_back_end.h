// Runs the back end on the parts of a large module side by side.
#pragma once

#include "diagnostics/message.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft {

/// Writes the object file of `module`, which has no debug information, and may change it. The bytes do not depend on
/// the number of cores. The back end's errors go to the module's context. It returns a failure of `runOnThreads`.
std::optional<Message> emitObjectInParallel(llvm::Module &module,
                                            llvm::function_ref<std::unique_ptr<llvm::TargetMachine>()> makeMachine,
                                            llvm::raw_ostream &out);

/// Whether `module` is large enough for that to save time, and has nothing that would be lost in the split.
bool suitsParallelBackEnd(const llvm::Module &module);

} // namespace weft
