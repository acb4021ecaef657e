// The files that a run makes, which are written whole or not at all.
#pragma once

#include "compiler/invocation.h"

namespace weft {

/// Replaces every file, or reports why not and replaces none. No output may be one of `inputs`. With `handlesSignals`,
/// it installs handlers that remove its temporary files if a signal ends the process.
void writeOutputs(llvm::ArrayRef<OutputFile> outputs, llvm::ArrayRef<std::string> inputs, bool handlesSignals,
                  Diagnostics &diagnostics);

} // namespace weft
