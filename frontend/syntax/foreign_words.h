// Words of C and C++ that the language lacks, and that a newcomer is likely to write.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::syntax {

/// What to do instead of writing `word`, as the end of a message; or nothing if it is no such word.
llvm::StringRef adviceOnForeignWord(llvm::StringRef word);

/// Whether `word` starts a declaration in C++, as `namespace` does, rather than stand in one as a type.
bool startsForeignConstruct(llvm::StringRef word);

} // namespace weft::syntax
