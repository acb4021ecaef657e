// Builds the nodes of expressions, and works out their types, variability and likely magnitude.
#pragma once

#include "tests/random/program.h"

namespace weft::random {

/// A whole number, in any type.
Expr constant(Value value, Type type = Type::Int32);
Expr operation(Op op, std::vector<Expr> operands);
/// `operand` itself if it has the type.
Expr cast(Expr operand, Type type);
/// Between a floating-point type and the unsigned one of its size.
Expr reinterpret(Expr operand);
/// An operation whose right operand is a constant.
Expr with(Op op, Expr left, Value right);
/// `left` itself if `right` is 0.
Expr plus(Expr left, Value right);

} // namespace weft::random
