// The words of the language.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace weft::syntax {

struct Keyword {
    template <typename Detail = int>
    constexpr Keyword(llvm::StringLiteral text, int kind, Detail detail = {})
        : text(text), kind(kind), detail(static_cast<std::uint8_t>(detail)) {}

    llvm::StringLiteral text;
    /// As in a `Token`.
    int kind;
    std::uint8_t detail;
};

llvm::ArrayRef<Keyword> keywords();

/// Null if `word` is never a keyword.
const Keyword *findKeyword(llvm::StringRef word);

/// Whether it is one of weft's additions, which a program may also use as a name. The lexer gives a `NAME` for it.
bool isContextual(const Keyword &keyword);

/// Types that need no declaration. They are names, and no keywords.
constexpr llvm::StringLiteral kPredefinedTypes[] = {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"};

} // namespace weft::syntax
