// Joins the stages: from the source files to the contents of every output.
#pragma once

#include "driver/invocation.h"
#include "driver/outputs.h"

namespace weft {

struct Compiled {
    std::vector<OutputFile> outputs;
    /// The source files, but for standard input, and then the files that they include.
    std::vector<std::string> inputs;
};

/// Nothing if there were errors. Messages about the program go to `messages`, each once however many targets give it.
/// Only those about the run as a whole go to `diagnostics`.
std::optional<Compiled> compile(const Invocation &invocation, llvm::ArrayRef<llvm::MemoryBufferRef> files,
                                Diagnostics &diagnostics, llvm::raw_ostream &messages);

} // namespace weft
