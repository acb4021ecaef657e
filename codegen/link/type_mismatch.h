// Compares types from different source files. Each file interns its own, so they are compared by structure.
#pragma once

#include "frontend/tree/types.h"

#include <optional>

namespace weft {

struct TypeMismatch {
    /// Such as "struct Ray", if the types are spelt alike and two definitions of that name differ; otherwise empty.
    std::string tag;
    /// Of those two definitions.
    clang::SourceLocation first;
    clang::SourceLocation second;
};

/// As in C, a struct that is only declared matches any of its name, and an array of unknown length matches any length.
std::optional<TypeMismatch> findMismatch(const Type *first, const Type *second);
std::optional<TypeMismatch> findMismatch(const StructDecl &first, const StructDecl &second);
std::optional<TypeMismatch> findMismatch(const EnumDecl &first, const EnumDecl &second);

/// Compares only the parameters and results of two function types, and not their calling conventions.
std::optional<TypeMismatch> findSignatureMismatch(const Type *first, const Type *second);

} // namespace weft
