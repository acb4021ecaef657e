#include "opt/matrix/memory/elements.h"

#include "builtins/calls.h"
#include "opt/analysis/locals.h"
#include "opt/ir/vectors.h"
#include "opt/matrix/ir/operands.h"

namespace weft::matrix {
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
    if (shape.columns % lanes == 0) {
        Value *vectorsPerRow = builder.getInt32(shape.columns / lanes);
        return {builder.CreateVectorSplat(lanes, builder.CreateUDiv(index, vectorsPerRow)),
                consecutive(builder, builder.CreateURem(index, vectorsPerRow), lanes)};
    }
    Value *position = consecutive(builder, index, lanes);
    Value *columns = ConstantInt::get(position->getType(), shape.columns);
    return {builder.CreateUDiv(position, columns), builder.CreateURem(position, columns)};
}

Coordinates coordinatesOf(IRBuilderBase &builder, const CallInst &call) {
    return coordinatesOf(builder, matrixOf(call).shape, call.getArgOperand(kMatrixOperands), ir::lanesOf(&call));
}

/// Where the elements of a packed matrix lie.
Value *packedAddresses(IRBuilderBase &builder, const CallInst &call, unsigned lanes) {
    const Matrix matrix = matrixOf(call);
    const auto [row, column] = coordinatesOf(builder, matrix.shape, call.getArgOperand(kMatrixOperands), lanes);
    const auto times = [&](Value *value, unsigned factor) {
        return builder.CreateNSWMul(value, ConstantInt::get(value->getType(), factor));
    };
    const unsigned group = matrix.shape.rowsPerLine();
    Value *inLines = times(builder.CreateLShr(row, Log2_32(group)), matrix.shape.lineBytes());
    Value *inGroup = times(builder.CreateAnd(row, group - 1), matrix.shape.elementBytes());
    Value *offset = builder.CreateNSWAdd(builder.CreateNSWAdd(inLines, inGroup), times(column, kGroupBytes));
    return builder.CreatePtrAdd(matrix.home, builder.CreateSExt(offset, offset->getType()->getWithNewBitWidth(64)));
}

/// The groups that hold the elements of a packed matrix, and where in each the element is.
struct Groups {
    Value *address;
    Value *bits;
    Value *shift;
};

/// If the elements are all in one row.
std::optional<Groups> loadGroups(IRBuilderBase &builder, const CallInst &call, unsigned lanes) {
    const Matrix matrix = matrixOf(call);
    const MatrixShape &shape = matrix.shape;
    if (shape.columns % lanes != 0)
        return std::nullopt;
    Value *index = builder.CreateZExt(call.getArgOperand(kMatrixOperands), builder.getInt64Ty());
    Value *vectorsPerRow = builder.getInt64(shape.columns / lanes);
    Value *row = builder.CreateUDiv(index, vectorsPerRow);
    Value *column = builder.CreateMul(builder.CreateURem(index, vectorsPerRow), builder.getInt64(lanes));
    Value *address = matrix.view().address(builder, {{row}, {column}});
    Value *inGroup = builder.CreateAnd(builder.CreateTrunc(row, builder.getInt32Ty()), shape.rowsPerLine() - 1);
    return Groups{
        address,
        builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), lanes), address, Align(kGroupBytes)),
        builder.CreateVectorSplat(lanes, builder.CreateMul(inGroup, builder.getInt32(8 * shape.elementBytes())))};
}

} // namespace

Value *emitGet(const MatrixEmitter &out, const CallInst &call) {
    IRBuilderBase &builder = out.builder;
    const Matrix matrix = matrixOf(call);
    const unsigned lanes = ir::lanesOf(&call);
    if (matrix.shape.rowsPerLine() == 1) {
        Value *address = vectorAddress(builder, matrix, call.getArgOperand(kMatrixOperands), lanes);
        return builder.CreateAlignedLoad(call.getType(), address, Align(matrix.shape.elementBytes()));
    }
    auto *type = cast<VectorType>(call.getType());
    if (const std::optional<Groups> groups = loadGroups(builder, call, lanes))
        return builder.CreateBitCast(
            builder.CreateTrunc(builder.CreateLShr(groups->bits, groups->shift), VectorType::getInteger(type)), type);
    return callBuiltin(builder, Builtin::Gather, type,
                       {packedAddresses(builder, call, lanes), builder.getAllOnesMask(type->getElementCount())});
}

void emitSet(const MatrixEmitter &out, const CallInst &call) {
    IRBuilderBase &builder = out.builder;
    const Matrix matrix = matrixOf(call);
    Value *value = call.getArgOperand(kMatrixOperands + 1);
    Value *mask = call.getArgOperand(kMatrixOperands + 2);
    const unsigned lanes = ir::lanesOf(value);
    const auto store = [&](Builtin builtin, Value *address, Value *stored) {
        callBuiltin(builder, builtin, builder.getVoidTy(), {address, stored, mask});
    };
    if (matrix.shape.rowsPerLine() == 1)
        return store(Builtin::MaskedStore, vectorAddress(builder, matrix, call.getArgOperand(kMatrixOperands), lanes),
                     value);
    // Another thread may be setting the other rows of a group, unless the matrix is local.
    const std::optional<Groups> groups =
        analysis::localBehind(matrix.home) ? loadGroups(builder, call, lanes) : std::nullopt;
    if (!groups)
        return store(Builtin::Scatter, packedAddresses(builder, call, lanes), value);
    Type *bitsType = VectorType::getInteger(cast<VectorType>(value->getType()));
    const auto inPlace = [&](Value *bits) {
        return builder.CreateShl(builder.CreateZExt(bits, groups->bits->getType()), groups->shift);
    };
    Value *others = builder.CreateAnd(groups->bits, builder.CreateNot(inPlace(Constant::getAllOnesValue(bitsType))));
    store(Builtin::MaskedStore, groups->address,
          builder.CreateOr(others, inPlace(builder.CreateBitCast(value, bitsType))));
}

Value *emitRow(const MatrixEmitter &out, const CallInst &call) {
    return coordinatesOf(out.builder, call).row;
}

Value *emitColumn(const MatrixEmitter &out, const CallInst &call) {
    return coordinatesOf(out.builder, call).column;
}

} // namespace weft::matrix
