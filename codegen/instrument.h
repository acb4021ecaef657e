// `--instrument`: calls that tell the application which lanes are on at each point of the program.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

/// Adds calls to the application's `ISPCInstrument(file, note, line, mask)` to a module as codegen left it.
void instrument(llvm::Module &module);

} // namespace weft
