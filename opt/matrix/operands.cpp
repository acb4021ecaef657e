#include "opt/matrix/operands.h"

namespace weft {
namespace {

using namespace llvm;

unsigned constantOperand(const CallInst &call, unsigned index) {
    return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

MatrixLayout homeLayoutOf(const MatrixShape &shape) {
    return shape.rowsPerLine() > 1 ? MatrixLayout::Packed : MatrixLayout::RowMajor;
}

/// The part of `start .. start + length` that lies in `0 .. size`, counted from `start`.
std::pair<Value *, Value *> overlap(IRBuilderBase &builder, Value *start, unsigned length, Value *size) {
    const auto clamp = [&](Value *value, Value *least) {
        return builder.CreateBinaryIntrinsic(
            Intrinsic::smin, builder.CreateBinaryIntrinsic(Intrinsic::smax, value, least), builder.getInt64(length));
    };
    Value *first = clamp(builder.CreateNeg(start), builder.getInt64(0));
    return {first, clamp(builder.CreateSub(size, start), first)};
}

} // namespace

Matrix matrixOf(const CallInst &call, Operand which) {
    const unsigned first = static_cast<unsigned>(which) * kMatrixOperands;
    return {call.getArgOperand(first),
            {static_cast<MatrixElement>(constantOperand(call, first + 1)),
             static_cast<MatrixRole>(constantOperand(call, first + 2)), constantOperand(call, first + 3),
             constantOperand(call, first + 4)}};
}

ProductKind productKindOf(const CallInst &mad) {
    const bool isRightSigned = matrixOf(mad, Operand::Right).shape.element == MatrixElement::Int8;
    switch (matrixOf(mad, Operand::Left).shape.element) {
    case MatrixElement::Int8:
        return isRightSigned ? ProductKind::S8S8 : ProductKind::S8U8;
    case MatrixElement::UInt8:
        return isRightSigned ? ProductKind::U8S8 : ProductKind::U8U8;
    case MatrixElement::BFloat16:
        return ProductKind::BFloat16;
    case MatrixElement::Float16:
        return ProductKind::Float16;
    case MatrixElement::Float:
        return ProductKind::Float;
    case MatrixElement::Int32:
        break;
    }
    llvm_unreachable("only sums are int32");
}

std::optional<Bounds> boundsOf(const CallInst &call, unsigned first) {
    if (call.arg_size() == first)
        return std::nullopt;
    return Bounds{call.getArgOperand(first), call.getArgOperand(first + 1), call.getArgOperand(first + 2),
                  call.getArgOperand(first + 3)};
}

Window windowOf(IRBuilderBase &builder, const MatrixShape &shape, const Bounds &bounds) {
    const auto [firstRow, endRow] = overlap(builder, bounds.row, shape.rows, bounds.height);
    const auto [firstColumn, endColumn] = overlap(builder, bounds.column, shape.columns, bounds.width);
    return {firstRow, endRow, firstColumn, endColumn};
}

unsigned StoredBlock::lines() const {
    if (layout == MatrixLayout::Packed)
        return shape.lines();
    return layout == MatrixLayout::RowMajor ? shape.rows : shape.columns;
}

bool StoredBlock::isLikeHome() const {
    return layout == homeLayoutOf(shape);
}

StoredBlock blockOf(const CallInst &call) {
    const MatrixShape shape = matrixOf(call).shape;
    const auto layout = static_cast<MatrixLayout>(constantOperand(call, kLayoutOperand));
    return {shape, layout == MatrixLayout::Packed ? homeLayoutOf(shape) : layout, call.getArgOperand(kMatrixOperands),
            call.getArgOperand(kMatrixOperands + 1), boundsOf(call, kLayoutOperand + 1)};
}

StoredBlock blockOf(const Matrix &matrix) {
    const MatrixShape &shape = matrix.shape;
    return {shape, homeLayoutOf(shape), matrix.home,
            ConstantInt::get(Type::getInt64Ty(matrix.home->getContext()), shape.lineBytes() / shape.elementBytes())};
}

} // namespace weft
