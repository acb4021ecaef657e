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
