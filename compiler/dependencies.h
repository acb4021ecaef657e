// The two forms in which a build system learns which files were read.
#pragma once

#include "compiler/invocation.h"

namespace weft {

/// The outputs of `-M` and `-MMM` that `invocation` wants.
std::vector<OutputFile> describeDependencies(const Invocation &invocation, llvm::ArrayRef<std::string> inputs,
                                             Diagnostics &diagnostics);

} // namespace weft
