// The operands of the calls in builtins/matrix.def, decoded.
#pragma once

#include "builtins/builtins.h"
#include "builtins/matrix.h"
#include "opt/products/sum_block.h"

#include <llvm/IR/Instructions.h>

namespace weft {

/// Whether a builtin is one of those that take a MATRIX.
inline bool isMatrixOperation(std::optional<Builtin> builtin) {
    return builtin && *builtin >= Builtin::MatrixFill && *builtin <= Builtin::MatrixColumn;
}

/// The operands that one MATRIX takes.
constexpr unsigned kMatrixOperands = 5;
/// Of a load, a store or a prefetch.
constexpr unsigned kLayoutOperand = kMatrixOperands + 2;

struct Matrix {
    llvm::Value *home = nullptr;
    MatrixShape shape;

    Rows lines(llvm::IRBuilderBase &builder) const { return {home, builder.getInt64(shape.lineBytes())}; }
};

/// The matrices of a `matrix_mad`, in order. Every other operation has only the first.
enum class Operand : std::uint8_t { Sum, Left, Right };
Matrix matrixOf(const llvm::CallInst &call, Operand which = Operand::Sum);

ProductKind productKindOf(const llvm::CallInst &mad);

/// The size of an array and where a block starts in it, as i64 values.
struct Bounds {
    llvm::Value *height = nullptr;
    llvm::Value *width = nullptr;
    llvm::Value *row = nullptr;
    llvm::Value *column = nullptr;
};

/// The bounds from operand `first` on, if the call is a checked one.
std::optional<Bounds> boundsOf(const llvm::CallInst &call, unsigned first);

/// The part of a block that lies inside its array: rows and columns of the block, with `first <= end`, as i64 values.
struct Window {
    llvm::Value *firstRow = nullptr;
    llvm::Value *endRow = nullptr;
    llvm::Value *firstColumn = nullptr;
    llvm::Value *endColumn = nullptr;
};

Window windowOf(llvm::IRBuilderBase &builder, const MatrixShape &shape, const Bounds &bounds);

/// A block of an array in memory.
struct StoredBlock {
    MatrixShape shape;
    /// `Packed` only if that differs from `RowMajor`.
    MatrixLayout layout = MatrixLayout::RowMajor;
    llvm::Value *base = nullptr;
    /// An i64, in elements.
    llvm::Value *stride = nullptr;
    /// Without them the block starts at `base` and is all there.
    std::optional<Bounds> bounds;

    /// The runs of consecutive elements.
    unsigned lines() const;
    unsigned lineBytes() const { return shape.bytes() / lines(); }
    /// Whether those are the lines of a matrix's home.
    bool isLikeHome() const;
};

/// What a load, a store or a prefetch with a constant layout refers to.
StoredBlock blockOf(const llvm::CallInst &call);

/// A matrix's own home.
StoredBlock blockOf(const Matrix &matrix);

} // namespace weft
