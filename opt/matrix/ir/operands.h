// The operands of the calls in builtins/matrix.def, decoded.
#pragma once

#include "builtins/builtins.h"
#include "builtins/matrix.h"
#include "opt/matrix/ir/rows.h"

#include <llvm/IR/Instructions.h>

namespace weft::matrix {

/// Whether a builtin is one of those that take a MATRIX.
inline bool isMatrixOperation(std::optional<Builtin> builtin) {
    return builtin && *builtin >= Builtin::MatrixFill && *builtin <= Builtin::MatrixColumn;
}

inline unsigned constantOperand(const llvm::CallInst &call, unsigned index) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

/// Of a load, a store or a prefetch.
constexpr unsigned kLayoutOperand = kMatrixOperands + 2;
/// Of a reduction.
constexpr unsigned kHowOperand = 2 * kMatrixOperands;

/// The element types of a product, the left one first. `Int16` is only for widened 8-bit operands.
enum class ProductKind : std::uint8_t { S8S8, S8U8, U8S8, U8U8, BFloat16, Float16, Float, Int16 };

inline bool hasIntegerSums(ProductKind kind) {
    return kind <= ProductKind::U8U8 || kind == ProductKind::Int16;
}

/// A bfloat16 is an i16.
llvm::Type *elementTypeOf(llvm::LLVMContext &context, const MatrixShape &shape);

struct Matrix {
    llvm::Value *home = nullptr;
    MatrixShape shape;

    Rows lines(llvm::IRBuilderBase &builder) const { return {home, builder.getInt64(shape.lineBytes())}; }
    View view() const;
    bool operator==(const Matrix &) const = default;
};

/// The matrices of a `matrix_mad`, in order. The first is the only one of most other operations.
enum class Operand : std::uint8_t { Sum, Left, Right };
Matrix matrixOf(const llvm::CallInst &call, Operand which = Operand::Sum);

struct MatrixAccess {
    Matrix matrix;
    llvm::ModRefInfo effect = llvm::ModRefInfo::NoModRef;
    /// Which of the call's operands the address is.
    unsigned operand = 0;
};

/// All the matrices of an operation, in order; none for any other instruction.
llvm::SmallVector<MatrixAccess, 4> matricesOf(const llvm::Instruction &instruction);
/// The matrix whose address `use` is, if its user is a matrix operation.
std::optional<Matrix> matrixAt(const llvm::Use &use);
/// The pointers to other memory that an operation reads or, if it is a store, writes.
llvm::SmallVector<llvm::Value *, 2> arraysOf(const llvm::Instruction &instruction);

/// Of a `matrix_map`.
inline llvm::Function &functionOf(const llvm::CallInst &map) {
    return *llvm::cast<llvm::Function>(map.getArgOperand(kMatrixOperands));
}

/// Appends the operands that stand for `matrix`.
void appendMatrix(llvm::SmallVectorImpl<llvm::Value *> &operands, const Matrix &matrix);

ProductKind productKindOf(const llvm::CallInst &mad);

/// The size of an array and where a block starts in it, as i64 values.
struct Bounds {
    llvm::Value *height = nullptr;
    llvm::Value *width = nullptr;
    llvm::Value *row = nullptr;
    llvm::Value *column = nullptr;

    bool operator==(const Bounds &) const = default;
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

    bool operator==(const StoredBlock &) const = default;

    /// The rows that each line interleaves.
    unsigned group() const { return layout == MatrixLayout::Packed ? shape.elementsPerGroup() : 1; }
    /// Whether it is packed, and its last rows do not fill a line.
    bool isRagged() const { return shape.rows % group() != 0; }
    /// The runs of consecutive elements.
    unsigned lines() const;
    unsigned lineBytes() const {
        return (layout == MatrixLayout::ColumnMajor ? shape.rows : shape.columns * group()) * shape.elementBytes();
    }
    /// Whether those are the lines of a matrix's home.
    bool isLikeHome() const;
};

/// What a load, a store or a prefetch with a constant layout refers to.
StoredBlock blockOf(const llvm::CallInst &call);

/// A matrix's own home.
StoredBlock blockOf(const Matrix &matrix);

} // namespace weft::matrix
