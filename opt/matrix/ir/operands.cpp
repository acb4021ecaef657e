#include "opt/matrix/ir/operands.h"

#include "builtins/calls.h"

namespace weft::matrix {
namespace {

using namespace llvm;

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

Matrix matrixFrom(const CallInst &call, unsigned first) {
    return {call.getArgOperand(first),
            {static_cast<MatrixElement>(constantOperand(call, first + 1)),
             static_cast<MatrixRole>(constantOperand(call, first + 2)), constantOperand(call, first + 3),
             constantOperand(call, first + 4)}};
}

} // namespace

Type *elementTypeOf(LLVMContext &context, const MatrixShape &shape) {
    if (shape.element == MatrixElement::Float)
        return Type::getFloatTy(context);
    return shape.element == MatrixElement::Float16 ? Type::getHalfTy(context)
                                                   : Type::getIntNTy(context, 8 * shape.elementBytes());
}

View Matrix::view() const {
    return View::dense(home, elementTypeOf(home->getContext(), shape), {shape.rows, shape.columns},
                       shape.rowsPerLine());
}

Matrix matrixOf(const CallInst &call, Operand which) {
    return matrixFrom(call, static_cast<unsigned>(which) * kMatrixOperands);
}

SmallVector<MatrixAccess, 4> matricesOf(const Instruction &instruction) {
    using enum ModRefInfo;
    const std::optional<Builtin> builtin = builtinOf(&instruction);
    if (!isMatrixOperation(builtin))
        return {};
    const auto &call = cast<CallInst>(instruction);
    const auto at = [&](unsigned operand, ModRefInfo effect) {
        return MatrixAccess{matrixFrom(call, operand), effect, operand};
    };
    switch (*builtin) {
    case Builtin::MatrixFill:
    case Builtin::MatrixLoad:
        return {at(0, Mod)};
    case Builtin::MatrixStore:
    case Builtin::MatrixGet:
        return {at(0, Ref)};
    case Builtin::MatrixSet:
        return {at(0, ModRef)};
    case Builtin::MatrixMad:
        return {at(0, ModRef), at(kMatrixOperands, Ref), at(2 * kMatrixOperands, Ref)};
    case Builtin::MatrixTranspose:
    case Builtin::MatrixReduceRows:
    case Builtin::MatrixReduceColumns:
        return {at(0, Mod), at(kMatrixOperands, Ref)};
    case Builtin::MatrixMap:
        break;
    default:
        return {at(0, NoModRef)};
    }
    SmallVector<MatrixAccess, 4> accesses{at(0, Mod)};
    unsigned operand = kMatrixOperands + 1;
    for (const Argument &parameter : functionOf(call).args()) {
        if (parameter.getType()->isVectorTy())
            accesses.push_back(at(operand, Ref));
        operand += parameter.getType()->isVectorTy() ? kMatrixOperands : 1;
    }
    return accesses;
}

std::optional<Matrix> matrixAt(const Use &use) {
    for (const MatrixAccess &access : matricesOf(*cast<Instruction>(use.getUser())))
        if (access.operand == use.getOperandNo())
            return access.matrix;
    return std::nullopt;
}

SmallVector<Value *, 2> arraysOf(const Instruction &instruction) {
    SmallVector<Value *, 2> arrays;
    const std::optional<Builtin> builtin = builtinOf(&instruction);
    if (builtin == Builtin::MatrixLoad || builtin == Builtin::MatrixStore || builtin == Builtin::MatrixMap)
        for (const Use &operand : cast<CallInst>(instruction).args())
            if (operand->getType()->isPointerTy() && !isa<Function>(operand) && !matrixAt(operand))
                arrays.push_back(operand);
    return arrays;
}

void appendMatrix(SmallVectorImpl<Value *> &operands, const Matrix &matrix) {
    const MatrixShape &shape = matrix.shape;
    operands.push_back(matrix.home);
    for (const unsigned number :
         {static_cast<unsigned>(shape.element), static_cast<unsigned>(shape.role), shape.rows, shape.columns})
        operands.push_back(ConstantInt::get(Type::getInt32Ty(matrix.home->getContext()), number));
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
    return layout == MatrixLayout::ColumnMajor ? shape.columns : divideCeil(shape.rows, group());
}

bool StoredBlock::isLikeHome() const {
    return layout == homeLayoutOf(shape);
}

StoredBlock blockOf(const CallInst &call) {
    const MatrixShape shape = matrixOf(call).shape;
    const auto layout = static_cast<MatrixLayout>(constantOperand(call, kLayoutOperand));
    const bool isRowMajor = layout == MatrixLayout::Packed && shape.elementsPerGroup() == 1;
    return {shape, isRowMajor ? MatrixLayout::RowMajor : layout, call.getArgOperand(kMatrixOperands),
            call.getArgOperand(kMatrixOperands + 1), boundsOf(call, kLayoutOperand + 1)};
}

StoredBlock blockOf(const Matrix &matrix) {
    const MatrixShape &shape = matrix.shape;
    return {shape, homeLayoutOf(shape), matrix.home,
            ConstantInt::get(Type::getInt64Ty(matrix.home->getContext()), shape.lineBytes() / shape.elementBytes())};
}

} // namespace weft::matrix
