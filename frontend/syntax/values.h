// What the grammar keeps on its stack. Bison holds the values in a union, so they are trivial.
#pragma once

#include "frontend/syntax/names.h"
#include "frontend/syntax/token.h"
#include "frontend/syntax/tree.h"

#include <algorithm>

namespace weft::syntax {

/// The first and last tokens of a phrase, and the depth of its tree.
struct Span {
    SourceLocation begin;
    SourceLocation end;
    unsigned depth = 0;
};

/// The span of the `count` symbols on the right side of a rule, where `spanAt(0)` is that of the symbol before them.
Span join(int count, auto spanAt) {
    Span result{count == 0 ? spanAt(0).end : spanAt(1).begin, spanAt(count).end};
    for (int index = 1; index <= count; ++index)
        result.depth = std::max(result.depth, spanAt(index).depth);
    return result;
}

/// An array that grows in the arena. `{}` is the empty one.
template <typename T> struct List {
    T *data;
    unsigned size;
    unsigned capacity;

    operator llvm::ArrayRef<T>() const { return {data, size}; }
};

/// A declarator whose derivations are still in the order in which they are read: from the name outwards.
struct OpenDeclarator : Declarator {
    List<Derivation> outwards{};
};

struct OpenDeclaration : Declaration {
    List<Declarator> list{};
};

} // namespace weft::syntax
