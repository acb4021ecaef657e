// The files that a compilation sees.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weft {

/// The disk, with `texts` in place of the files at their paths, which need not exist. `texts` outlives the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemWith(const llvm::StringMap<std::string> &texts);

} // namespace weft
