// The files that a run makes, which are written whole or not at all.
#pragma once

#include "diagnostics/diagnostics.h"

#include <llvm/ADT/SmallString.h>

#include <vector>

namespace weft {

struct OutputFile {
    std::string path;
    llvm::SmallString<0> contents;
};

/// Replaces every file, or reports why not and replaces none. No output may be one of `inputs`.
void writeOutputs(llvm::ArrayRef<OutputFile> outputs, llvm::ArrayRef<std::string> inputs, Diagnostics &diagnostics);

} // namespace weft
