// The calls that resolving matrices leaves for place-matrix-tiles.
#pragma once

#include "opt/matrix/ir/operands.h"

namespace weft::matrix {

/// `sum += left * right`. The right operand is packed, and the sum overlaps neither. Of the sum, only the rows that
/// exist in the left operand matter.
struct ProductRequest {
    ProductKind kind;
    View left, right;
    std::optional<Operand> streamed;
    llvm::DebugLoc position;
};

/// With `startsAtZero` the first product replaces the sum.
void requestProducts(llvm::IRBuilderBase &builder, const View &sum, bool startsAtZero,
                     llvm::ArrayRef<ProductRequest> products);

/// Between row-major sums, of which one may be in tiles by then. `isLastUse` says that nothing will read what `from`
/// now holds, which then need never leave the tiles for its home.
llvm::CallInst *requestCopy(llvm::IRBuilderBase &builder, const View &to, const View &from, bool isLastUse = false);

} // namespace weft::matrix
