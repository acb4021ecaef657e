// The table of foreign words. None is reserved, so it is consulted only once a use has failed.
#include "frontend/syntax/foreign_words.h"

#include <llvm/ADT/StringSwitch.h>

namespace weft::syntax {

llvm::StringRef adviceOnForeignWord(llvm::StringRef word) {
    return llvm::StringSwitch<llvm::StringRef>(word)
        .Case("char", "; did you mean 'int8'?")
        .Case("short", "; did you mean 'int16'?")
        .Case("long", "; did you mean 'int64'?")
        .Case("nullptr", "; did you mean 'NULL'?")
        .Case("M_PI", "; did you mean 'PI'?")
        .Case("constexpr", "; did you mean 'const'?")
        .Case("auto", "; write the type")
        .Cases({"volatile", "register"}, "; leave it out")
        .Cases({"restrict", "__restrict", "__restrict__"}, "; leave it out, as parameters are taken not to overlap")
        .Case("class", "; write 'struct', or 'typename' in a template")
        .Case("union", "; cast a pointer, or use 'intbits' and 'floatbits'")
        .Case("namespace", "; put a prefix on the names")
        .Cases({"static_cast", "reinterpret_cast", "const_cast"}, "; a cast is written '(type)x'")
        .Cases({"malloc", "calloc", "free"}, "; use 'new' and 'delete'")
        .Default("");
}

} // namespace weft::syntax
