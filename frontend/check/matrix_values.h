// Expressions whose value is a matrix: operators, the library's functions, and conversions.
#pragma once

#include "frontend/check/checker.h"

namespace weft::checking {

inline bool isMatrix(const Expr *expr) {
    return expr->type->kind == Type::Matrix;
}

/// Whether a matrix of some use can hold `scalar`.
bool isMatrixElement(Scalar scalar);

/// The matrix type that is like `type` but for its elements and use. A program may be unable to spell it.
const Type *matrixLike(Checker &checker, const Type *type, Scalar scalar, MatrixUse use);

/// Appends the four constants that follow the address of a matrix among a builtin's operands.
void appendShape(Checker &checker, std::vector<const Expr *> &operands, const Type *type, SourceLocation location);

/// Calls a builtin that sets its first matrix, which is the result. Each of `operands` that is a matrix is followed by
/// its shape.
const Expr *makeMatrix(Checker &checker, Builtin builtin, const Type *type, ArrayRef<const Expr *> operands,
                       SourceLocation location);

/// Casts each element. The two types have equal rows and columns.
const Expr *convertMatrix(Checker &checker, const Expr *matrix, const Type *to);

/// `left op right` on values, of which at least one is a matrix.
const Expr *applyToMatrices(Checker &checker, BinaryOp op, const Expr *left, const Expr *right,
                            SourceLocation location);
const Expr *refuseMatrixOperator(Checker &checker, StringRef spelling, SourceLocation location);
const Expr *negateMatrix(Checker &checker, const Expr *matrix, SourceLocation location);

/// A call of a function such as `exp` on matrices, or null if this is another kind of call.
const Expr *callOnMatrices(Checker &checker, const Candidates &candidates, ArrayRef<Argument> arguments);

/// `matrix` as `print` takes it: row-major, and of no 16-bit type.
const Expr *printableMatrix(Checker &checker, const Expr *matrix);

} // namespace weft::checking
