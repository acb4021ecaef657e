// The vector code of tile products.
#pragma once

#include "opt/matrix/vector/sum_block.h"

namespace weft::matrix {

/// Where a tile's rows are: in memory, a pointer to the first and an i64 stride.
struct TileSource {
    static constexpr unsigned kBytes = 16;

    static void store(llvm::IRBuilderBase &builder, llvm::Value *source, const Rows &rows);
    static Rows load(llvm::IRBuilderBase &builder, llvm::Value *source);
};

/// A run of steps, each of which adds the products of one left tile and some right tiles to as many tiles of sums.
/// Every step has a TileSource for each operand.
struct ProductSteps {
    ProductKind kind;
    unsigned rows;
    /// These three are i64: the rows of a right tile, the number of steps, and the bytes from one step's sources to the
    /// next one's. None is 0.
    llvm::Value *groups;
    llvm::Value *count;
    llvm::Value *sourceStride;
    /// The first step's sources. The right tiles have whole rows of 64 bytes.
    llvm::Value *left;
    llvm::SmallVector<llvm::Value *, 4> rights;
    /// Rows of 64 bytes with no gaps.
    llvm::SmallVector<llvm::Value *, 4> sums;
};

void emitProductSteps(llvm::IRBuilderBase &builder, const Target &target, const ProductSteps &steps);

} // namespace weft::matrix
