// What passes from the lexer to the parser.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace weft::syntax {

struct Token {
    /// A character, for a token that is one character of punctuation, or one of the grammar's token kinds. Zero is
    /// the end of the input.
    int kind = 0;
    /// Where several tokens share a kind, which one this is: a `Scalar`, a `BinaryOperator`, a `Modifier`, ... For `{`
    /// it is the N of the `#pragma pack(N)` in force, or 0.
    std::uint8_t detail = 0;
    clang::SourceLocation location;
    /// It lasts as long as the syntax tree.
    llvm::StringRef text;

    bool isOneOf(std::initializer_list<int> kinds) const { return llvm::is_contained(kinds, kind); }
};

/// The specifiers that are one word and no type, bar `extern`, `const` and the variabilities.
enum class Modifier : std::uint8_t {
    Typedef,
    Static,
    Signed,
    Unsigned,
    Export,
    Inline,
    Noinline,
    Task,
    Vectorcall,
    Regcall,
};

/// Takes the first token off `text`, after any white space and comments. It has no location, and every name is a
/// `NAME`.
Token scan(llvm::StringRef &text);

/// Takes all up to and including the `}` that closes a block, whose `{` has been taken.
void skipBlock(llvm::StringRef &text);

} // namespace weft::syntax
