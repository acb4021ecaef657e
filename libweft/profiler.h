// Names loaded code for `perf`, in the form that the environment variable WEFT_PERF asks for.
#pragma once

#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

namespace weft::library {

/// Under `WEFT_PERF=map`, adds the functions of `graph`, which have their addresses, to /tmp/perf-<pid>.map.
void writePerfMap(llvm::jitlink::LinkGraph &graph);

/// Under `WEFT_PERF=jitdump`, makes `linker` record code and source lines for `perf inject --jit`.
void addJitdumpPlugins(llvm::orc::ObjectLinkingLayer &linker);

} // namespace weft::library
