// The calls that resolving matrices leaves for place-matrix-tiles.
#pragma once

#include "opt/matrix/ir/operands.h"

namespace weft::matrix {

/// `sum += left * right`, or `sum = left * right`. The right operand is packed, and the sum overlaps neither.
void requestProduct(llvm::IRBuilderBase &builder, ProductKind kind, const View &sum, const View &left,
                    const View &right, bool startsAtZero);

/// Between row-major sums, of which one may be in tiles by then.
void requestCopy(llvm::IRBuilderBase &builder, const View &to, const View &from);

} // namespace weft::matrix
