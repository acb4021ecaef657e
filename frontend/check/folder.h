// Makes the nodes for operations, and folds those whose operands are constants.
#pragma once

#include "frontend/check/type_traits.h"
#include "frontend/tree/program.h"

namespace weft::checking {

using clang::SourceLocation;

/// The operands already have the right types. One of the error type gives a result of that type.
class Folder {
public:
    explicit Folder(Program &program);

    // folder.cpp
    const Expr *constant(const Type *type, std::uint64_t bits, SourceLocation location);
    const Expr *constant(const Type *type, llvm::ArrayRef<std::uint64_t> lanes, SourceLocation location);
    /// Zero, or an empty list.
    const Expr *zero(const Type *type, SourceLocation location);
    const Expr *load(const Place *place);
    const Expr *convert(const Expr *operand, const Type *to);
    const Expr *unary(UnaryOp op, const Expr *operand, SourceLocation location);
    const Expr *binary(BinaryOp op, const Expr *left, const Expr *right, SourceLocation location);
    const Expr *logical(bool isAnd, const Expr *left, const Expr *right, SourceLocation location);
    const Expr *conditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                            SourceLocation location);
    const Expr *pointerAdd(const Expr *pointer, const Expr *index, bool subtracts, SourceLocation location);
    /// `value` as `field` would hold it, which differs only for a bit-field.
    const Expr *fitTo(const Field &field, const Expr *value);

    // static_values.cpp
    /// What a place in a `const` variable was initialized with, or null.
    const Expr *initializerOf(const Place *place);
    /// `expr` in the form that a static initializer must have, or null if that takes more than folding.
    const Expr *staticValue(const Expr *expr);
    /// A static value as a `uniform` of this type, or null if its lanes differ.
    const Expr *asUniform(const Expr *value, const Type *type);

    /// A new expression.
    template <typename T> T *make(SourceLocation location, const Type *type) {
        T *expr = program.make<T>(location);
        expr->type = type;
        return expr;
    }

    /// Stands for an expression whose error has been reported.
    const Expr *invalid() const { return invalidExpr; }

    TypeTable &types;

private:
    Program &program;
    const Expr *invalidExpr;
};

} // namespace weft::checking
