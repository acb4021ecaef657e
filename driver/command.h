// One run of the `weft` command: options in, files and messages out.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace weft {

/// `words` lacks the program's name. Messages go to standard error. Returns whether it succeeded.
///
/// With `ownsProcess`, the process ends next. The run then handles signals, and does not spend time on freeing memory.
bool runCommand(llvm::ArrayRef<const char *> words, bool ownsProcess);

} // namespace weft
