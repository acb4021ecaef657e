// A record of how each indexed access of the source is done, which an editor shows beside it. It is kept in the
// module's metadata, and only if that has been asked for.
#pragma once

#include "opt/ir/access.h"

namespace weft::ir {

struct LoggedAccess {
    llvm::StringRef file;
    unsigned line;
    unsigned column;
    /// Such as "vector load", "shuffle" or "gather".
    llvm::StringRef how;
};

/// Call it before the optimiser runs.
void startAccessLog(llvm::Module &module);

/// Records that `access` is done `how`, and will not change again.
void logAccess(const Access &access, llvm::StringRef how);
/// Records that `access` has become a part of an access at the position `whole`, and is done as that will be.
void logMerge(const Access &access, const llvm::DILocation *whole);

/// An access has an entry for each copy of its code. Rare copies and the tail of a `foreach` count only if it has no
/// other.
std::vector<LoggedAccess> readAccessLog(const llvm::Module &module);

} // namespace weft::ir
