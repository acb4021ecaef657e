// Joins the stages: from a source file to the contents of every output.
#pragma once

#include "driver/invocation.h"
#include "driver/outputs.h"

namespace weft {

struct Compiled {
    std::vector<OutputFile> outputs;
    /// The source file, unless it is standard input, and then the files that it includes.
    std::vector<std::string> inputs;
};

/// Nothing if there were errors. Messages about the program go to `messages`, each once however many targets give it.
/// Only those about the run as a whole go to `diagnostics`.
std::optional<Compiled> compile(const Invocation &invocation, llvm::MemoryBufferRef file, Diagnostics &diagnostics,
                                llvm::raw_ostream &messages);

} // namespace weft
