// What the parser knows about names: just enough to tell a declaration from an expression.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <vector>

namespace weft::syntax {

enum class NameKind : std::uint8_t { Undeclared, Value, Function, Type, TypeSet, TypeTemplate };

/// The names that the text being parsed has declared, in nested scopes.
class Names {
public:
    /// A scope is known by what had been declared when it was opened.
    using Scope = size_t;

    NameKind kindOf(llvm::StringRef name) const { return kinds.lookup(name); }

    void declare(llvm::StringRef name, NameKind kind) {
        Entry &entry = *kinds.try_emplace(name).first;
        hidden.emplace_back(&entry, std::exchange(entry.second, kind));
    }

    Scope open() const { return hidden.size(); }

    /// Closes `scope` and any inside it that a syntax error left open.
    void close(Scope scope) {
        for (; hidden.size() > scope; hidden.pop_back())
            hidden.back().first->second = hidden.back().second;
    }

    /// Calls `visit` with each name that has been declared since `scope` was opened, and what it is now.
    void visitSince(Scope scope, auto visit) const {
        for (size_t index = scope; index < hidden.size(); ++index)
            visit(hidden[index].first->getKey(), hidden[index].first->second);
    }

private:
    using Entry = llvm::StringMapEntry<NameKind>;

    llvm::StringMap<NameKind> kinds;
    /// Each declaration's entry, and what that held before.
    std::vector<std::pair<Entry *, NameKind>> hidden;
};

} // namespace weft::syntax
