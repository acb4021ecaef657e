// What each operation means for scalars. Nothing is returned where the language leaves the result undefined.
#pragma once

#include "tests/random/program.h"

#include <optional>

namespace weft::random {

/// An operation with one or two operands of `type`. Floating-point results are rounded to nearest, and never fused.
std::optional<Value> apply(Op op, Type type, Value left, Value right = 0);

std::optional<Value> convert(Value value, Type from, Type to);

/// Whether a floating-point operation can be written as a product that was rounded to give `result`. Fusing it with an
/// addition would skip that rounding.
bool isRoundedProduct(Op op, Type type, Value left, Value right, Value result);

} // namespace weft::random
