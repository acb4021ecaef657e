// Questions about types that need no context.
#pragma once

#include "frontend/tree/expressions.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace weft::checking {

/// Whatever has this type has been reported, so nothing more is said about it.
inline bool isError(const Type *type) {
    return type->kind == Type::Error;
}

inline bool isError(const Expr *expr) {
    return isError(expr->type);
}

/// A number or an enum.
inline bool isArithmetic(const Type *type) {
    return type->kind == Type::Number || type->kind == Type::Enum;
}

inline bool isArithmeticOrVector(const Type *type) {
    return isArithmetic(type) || type->kind == Type::Vector;
}

/// An integer, a bool or an enum.
inline bool isIntegral(const Type *type) {
    return isArithmetic(type) && !isFloating(type->scalar);
}

inline bool isPointerTo(const Type *type, Type::Kind kind) {
    return type->kind == Type::Pointer && type->element->kind == kind;
}

/// The variability of an operation on values of these types.
inline Variability combinedVariability(const Type *a, const Type *b) {
    return a->isVarying() || b->isVarying() ? Variability::Varying : Variability::Uniform;
}

/// The integer that an enum computes as beside a number.
inline Scalar promotedScalar(const Type *enumType) {
    return enumType->enumDecl->hasUnderlyingType ? std::max(enumType->scalar, Scalar::Int32) : Scalar::Int32;
}

/// The element of a short vector that a letter of a swizzle names, if it has one.
inline std::optional<unsigned> elementNamed(char letter, const Type *vector) {
    const std::size_t position = llvm::StringRef("xyzwrgbauv").find(letter);
    if (position == llvm::StringRef::npos || position % 4 >= vector->count)
        return std::nullopt;
    return position % 4;
}

/// The member that `expr` names if that is a bit-field, or null.
const Field *bitFieldOf(const Expr *expr);

/// The indices that lead to the member called `name`, through any anonymous structs and unions; or none.
llvm::SmallVector<unsigned, 2> pathToMember(const StructDecl &record, llvm::StringRef name);

/// Calls `visit` with each member that has a name, in anonymous structs and unions too.
void visitNamedMembers(const StructDecl &record, llvm::function_ref<void(const Field &)> visit);

/// A `scalar` with the variability and constness of `type`, in a short vector if `type` is one.
const Type *withScalar(TypeTable &types, const Type *type, Scalar scalar);

/// The type of the value that reading `expr` gives: that of a load, or of the pointer that an array decays to.
const Type *valueType(TypeTable &types, const Expr *expr);

/// Whether objects of the type can exist: it is not void, a function, an undefined struct or an array of unknown
/// length.
bool isComplete(const Type *type);

/// Whether two types are equal apart from `const` at any level.
bool isSameIgnoringConst(const Type *a, const Type *b);

/// Whether two function types take the same arguments, apart from an outermost `const`.
bool haveSameParameters(TypeTable &types, const Type *a, const Type *b);

/// The first member, at any depth of structs and arrays, whose type in `type` satisfies `test`; or null. The test sees
/// the elements of an array, and not the array.
const Field *findMember(TypeTable &types, const Type *type, llvm::function_ref<bool(const Type *)> test);

} // namespace weft::checking
