// Joins relocatable objects into one, as `ld -r` would. lld is no help here, since it links all of LLVM's back ends.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

namespace weft {

/// The `parts` are LLVM's ELF objects for x86-64. They have no section groups, and no two define one global symbol.
/// The symbols in `madeLocal` are global in the parts, and in the result are local, under the names that it gives.
void joinObjects(llvm::ArrayRef<llvm::SmallString<0>> parts, const llvm::StringMap<std::string> &madeLocal,
                 llvm::raw_ostream &out);

} // namespace weft
