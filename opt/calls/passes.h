// The passes that work across calls. Each is described at the head of its file.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace weft {

bool markNoAlias(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);
bool versionInPlace(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, const PassContext &context);

} // namespace weft
