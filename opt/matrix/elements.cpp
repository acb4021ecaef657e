#include "opt/matrix/elements.h"

#include "builtins/calls.h"
#include "opt/ir/vectors.h"
#include "opt/matrix/operands.h"
#include "opt/products/control_flow.h"

#include <numeric>

namespace weft {
namespace {

using namespace llvm;

/// The address of vector number `index` in the home.
Value *vectorAddress(IRBuilderBase &builder, const Matrix &matrix, Value *index, unsigned lanes) {
    return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), lanes * matrix.shape.elementBytes()),
                                     matrix.home, builder.CreateZExt(index, builder.getInt64Ty()));
}

/// `index * lanes + <0, 1, ...>`, in the form that the analysis of lane shapes knows as consecutive.
Value *consecutive(IRBuilderBase &builder, Value *index, unsigned lanes) {
    Value *first = builder.CreateVectorSplat(lanes, builder.CreateNSWMul(index, builder.getInt32(lanes)));
    return builder.CreateNSWAdd(first, builder.CreateStepVector(first->getType()));
}

struct Coordinates {
    Value *row;
    Value *column;
};

/// Of the elements in vector number `index`, an i32.
Coordinates coordinatesOf(IRBuilderBase &builder, const MatrixShape &shape, Value *index, unsigned lanes) {
    if (shape.rowsPerLine() == 1 && shape.columns % lanes == 0) {
        Value *vectorsPerRow = builder.getInt32(shape.columns / lanes);
        return {builder.CreateVectorSplat(lanes, builder.CreateUDiv(index, vectorsPerRow)),
                consecutive(builder, builder.CreateURem(index, vectorsPerRow), lanes)};
    }
    Value *position = consecutive(builder, index, lanes);
    Value *rowsPerLine = ConstantInt::get(position->getType(), shape.rowsPerLine());
    Value *columns = ConstantInt::get(position->getType(), shape.columns);
    Value *group = builder.CreateUDiv(position, rowsPerLine);
    return {builder.CreateAdd(builder.CreateMul(builder.CreateUDiv(group, columns), rowsPerLine),
                              builder.CreateURem(position, rowsPerLine)),
            builder.CreateURem(group, columns)};
}

Coordinates coordinatesOf(IRBuilderBase &builder, const CallInst &call) {
    return coordinatesOf(builder, matrixOf(call).shape, call.getArgOperand(kMatrixOperands), ir::lanesOf(&call));
}

Value *isBetween(IRBuilderBase &builder, Value *numbers, Value *first, Value *end) {
    const auto spread = [&](Value *limit) {
        return builder.CreateVectorSplat(ir::lanesOf(numbers), builder.CreateTrunc(limit, builder.getInt32Ty()));
    };
    Value *isNotBefore = builder.CreateICmpSGE(numbers, spread(first));
    return builder.CreateAnd(isNotBefore, builder.CreateICmpSLT(numbers, spread(end)));
}

} // namespace

Value *emitGet(const MatrixEmitter &out, const CallInst &call) {
    const Matrix matrix = matrixOf(call);
    Value *address = vectorAddress(out.builder, matrix, call.getArgOperand(kMatrixOperands), ir::lanesOf(&call));
    return out.builder.CreateAlignedLoad(call.getType(), address, Align(matrix.shape.elementBytes()));
}

void emitSet(const MatrixEmitter &out, const CallInst &call) {
    Value *value = call.getArgOperand(kMatrixOperands + 1);
    Value *address =
        vectorAddress(out.builder, matrixOf(call), call.getArgOperand(kMatrixOperands), ir::lanesOf(value));
    callBuiltin(out.builder, Builtin::MaskedStore, out.builder.getVoidTy(),
                {address, value, call.getArgOperand(kMatrixOperands + 2)});
}

Value *emitRow(const MatrixEmitter &out, const CallInst &call) {
    return coordinatesOf(out.builder, call).row;
}

Value *emitColumn(const MatrixEmitter &out, const CallInst &call) {
    return coordinatesOf(out.builder, call).column;
}

void emitFill(const MatrixEmitter &out, const CallInst &call) {
    IRBuilderBase &builder = out.builder;
    const Matrix matrix = matrixOf(call);
    const MatrixShape &shape = matrix.shape;
    Value *value =
        builder.CreateBitCast(call.getArgOperand(kMatrixOperands), builder.getIntNTy(8 * shape.elementBytes()));
    const std::optional<Bounds> bounds = boundsOf(call, kMatrixOperands + 1);
    if (const auto *constant = dyn_cast<Constant>(value); constant && constant->isNullValue()) {
        builder.CreateMemSet(matrix.home, builder.getInt8(0), shape.bytes(), Align(kGroupBytes));
        return;
    }

    const unsigned elements = shape.rows * shape.columns;
    const unsigned lanes = std::gcd(elements, 16U);
    Value *values = builder.CreateVectorSplat(lanes, value);
    const Window window = bounds ? windowOf(builder, shape, *bounds) : Window();
    emitLoop(builder, elements / lanes, [&](Value *index) {
        Value *stored = values;
        if (bounds) {
            const auto [row, column] =
                coordinatesOf(builder, shape, builder.CreateTrunc(index, builder.getInt32Ty()), lanes);
            Value *isRowInside = isBetween(builder, row, window.firstRow, window.endRow);
            Value *isColumnInside = isBetween(builder, column, window.firstColumn, window.endColumn);
            stored = builder.CreateSelect(builder.CreateAnd(isRowInside, isColumnInside), values,
                                          Constant::getNullValue(values->getType()));
        }
        builder.CreateAlignedStore(stored, vectorAddress(builder, matrix, index, lanes), Align(1));
    });
}

} // namespace weft
