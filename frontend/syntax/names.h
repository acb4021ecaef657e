// What the parser knows about names: just enough to tell a declaration from an expression.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <vector>

namespace weft::syntax {

enum class NameKind : std::uint8_t { Undeclared, Value, Function, Type, TypeSet };

/// The names that the text being parsed has declared, in nested scopes.
class Names {
public:
    /// A scope is known by what had been declared when it was opened.
    using Scope = size_t;

    NameKind kindOf(llvm::StringRef name) const { return kinds.lookup(name); }

    void declare(llvm::StringRef name, NameKind kind) {
        NameKind &current = kinds[name];
        hidden.emplace_back(&current, current);
        current = kind;
    }

    Scope open() const { return hidden.size(); }

    /// Closes `scope` and any inside it that a syntax error left open.
    void close(Scope scope) {
        for (; hidden.size() > scope; hidden.pop_back())
            *hidden.back().first = hidden.back().second;
    }

private:
    llvm::StringMap<NameKind> kinds;
    /// Each declaration's entry, and what that held before.
    std::vector<std::pair<NameKind *, NameKind>> hidden;
};

} // namespace weft::syntax
