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
        .Cases({"consteval", "constinit"}, "; did you mean 'constexpr'?")
        .Cases({"decltype", "typeof"}, "; write the type, or 'auto'")
        .Cases({"int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"},
               "; it needs '#include <stdint.h>'")
        .Case("offsetof", "; it needs '#include <stddef.h>'")
        .Cases({"volatile", "register"}, "; leave it out")
        .Cases({"restrict", "__restrict", "__restrict__"}, "; leave it out, as parameters are taken not to overlap")
        .Case("class", "; write 'struct', or 'typename' in a template")
        .Case("namespace", "; there are no namespaces, so put a prefix on the names")
        .Case("using", "; there are no namespaces, and an alias is written with 'typedef'")
        .Cases({"public", "private", "protected"}, "; every member of a struct is public")
        .Cases({"static_cast", "reinterpret_cast", "const_cast"}, "; a cast is written '(type)x'")
        .Cases({"malloc", "calloc", "free"}, "; use 'new' and 'delete'")
        .Default("");
}

bool startsForeignConstruct(llvm::StringRef word) {
    return word == "namespace" || word == "using" || word == "class";
}

} // namespace weft::syntax
