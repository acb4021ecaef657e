// The calls that resolving matrices leaves for place-matrix-tiles.
#pragma once

#include "opt/matrix/ir/operands.h"

namespace weft::matrix {

/// `sum += left * right`. The right operand is packed, and the sum overlaps neither.
struct ProductRequest {
    ProductKind kind;
    View sum, left, right;
    /// Whether it replaces the sum.
    bool startsAtZero = false;
    /// Null, or an i64 of at least 1: the rows that the left operand has, and that matter of the sum.
    llvm::Value *leftRows = nullptr;
    std::optional<Operand> streamed;
};

void requestProduct(llvm::IRBuilderBase &builder, const ProductRequest &request);

/// Between row-major sums, of which one may be in tiles by then.
void requestCopy(llvm::IRBuilderBase &builder, const View &to, const View &from);

} // namespace weft::matrix
