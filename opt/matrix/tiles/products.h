// Matrix products, and the tile products that they are made of.
#pragma once

#include "opt/matrix/tiles/config.h"

#include <llvm/Analysis/MemoryLocation.h>

namespace weft::matrix {

/// A rectangle of bytes in memory. `whole` is the matrix that it is part of.
struct Patch {
    Rows whole;
    unsigned firstRow = 0;
    unsigned firstByte = 0;
    TileShape shape;

    bool operator==(const Patch &other) const {
        return isPartOf(other) && firstRow == other.firstRow && firstByte == other.firstByte && shape == other.shape;
    }
    bool isPartOf(const Patch &other) const {
        return whole.first == other.whole.first && whole.stride == other.whole.stride;
    }
    /// Covers the whole matrix, if this patch does.
    llvm::MemoryLocation location() const;
};

/// The tile-sized patches that cover a matrix of sums.
llvm::SmallVector<Patch> tilesOfSum(const Patch &sum);

/// The sum, the left and the right operand of one tile product.
using Step = std::array<Patch, 3>;

/// A call of `__ispc_matrix_product`.
struct Product {
    explicit Product(llvm::CallInst &call);

    llvm::CallInst *call;
    ProductKind kind;
    /// Whether it replaces the sum.
    bool startsAtZero;
    Patch sum, left, right;
    /// In groups of up to 2 x 2 tiles of the sum at one depth, which share their operands.
    llvm::SmallVector<llvm::SmallVector<Step, 4>, 1> groups;
};

/// A call of `__ispc_matrix_copy_rows`.
struct Copy {
    explicit Copy(llvm::CallInst &call);

    Patch to, from;
};

} // namespace weft::matrix
