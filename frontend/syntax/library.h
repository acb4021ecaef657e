// The standard library's declarations, found by name and parsed on first use.
#pragma once

#include "diagnostics/diagnostics.h"
#include "frontend/syntax/tree.h"

#include <memory>
#include <vector>

namespace weft::syntax {

enum class NameKind : std::uint8_t;

class Library {
public:
    /// Indexes the parts that are always on; with `withStandardParts` false, only what `enable` adds later.
    Library(bool withStandardParts, Diagnostics &diagnostics);
    ~Library();

    /// The top-level declarations that declare `name`, in source order, or none: those of functions, templates,
    /// variables, typedefs, sets of types, structs, enums, or the enum that has it as an enumerator. A declaration of
    /// several names is the same node for each. A syntax error is reported, and leaves its declaration out.
    llvm::ArrayRef<const Declaration *> lookup(llvm::StringRef name);

    /// Every name that `lookup` knows, sorted.
    std::vector<llvm::StringRef> names() const;

    /// Whether the optional library `name`, such as "matrix", is on.
    bool isEnabled(llvm::StringRef name) const;

    /// Switches an optional library on, before any `lookup`. Returns false if there is none of that name.
    bool enable(llvm::StringRef name);

    /// What the parser needs to know about `name`, without parsing anything.
    NameKind kindOf(llvm::StringRef name) const;

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace weft::syntax
