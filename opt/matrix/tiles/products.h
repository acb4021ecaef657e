// Matrix products, and the tile products that they are made of.
#pragma once

#include "opt/matrix/tiles/config.h"

#include <llvm/Analysis/MemoryLocation.h>

namespace weft::matrix {

/// What a tile register is configured for.
struct RegisterShape : TileShape {
    /// If its rows are limited at run time, which of the matrix's rows its first is. It then has those below the limit,
    /// or just one.
    std::optional<unsigned> limitedFrom;

    auto operator<=>(const RegisterShape &) const = default;
};

/// A rectangle of bytes in memory. `whole` is the matrix that it is part of.
struct Patch {
    Rows whole;
    unsigned firstRow = 0;
    unsigned firstByte = 0;
    RegisterShape shape;
    /// Null, or an i64: the matrix has no more rows than this in memory.
    llvm::Value *existingRows = nullptr;
    /// Null, or an i1: whether to load it with the `t1` hint.
    llvm::Value *isStreamed = nullptr;

    bool operator==(const Patch &other) const {
        return isPartOf(other) && firstRow == other.firstRow && firstByte == other.firstByte && shape == other.shape;
    }
    bool isSameMemory(const Patch &other) const {
        return isPartOf(other) && shape.rows == other.shape.rows && shape.rowBytes == other.shape.rowBytes;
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
    /// Null, or an i64: the rows that the left operand has, and that matter of the sum.
    llvm::Value *rowLimit = nullptr;
    Patch sum, left, right;
    /// In groups of up to 2 x 2 tiles of the sum at one depth, which share their operands.
    llvm::SmallVector<llvm::SmallVector<Step, 4>, 1> groups;
};

/// A call of `__ispc_matrix_copy_rows`.
struct Copy {
    explicit Copy(llvm::CallInst &call);

    Patch to, from;
    bool isLastUse;
};

} // namespace weft::matrix
