// The CPU features that LLVM's x86 intrinsics need. LLVM does not check them, and stops where it has no instruction.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace weft {

/// The features of which a target needs one for "llvm.x86.`name`", or none if no target can have that intrinsic.
llvm::SmallVector<llvm::StringRef> featuresForX86Intrinsic(llvm::StringRef name);

} // namespace weft
