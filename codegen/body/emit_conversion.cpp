// Conversions between types, and from uniform to varying.

#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

bool isBFloat16(const Type *type) {
    return isFloating(type) && type->scalar == Scalar::BFloat16;
}

/// A bfloat16 is the top half of a float.
llvm::Value *widenBFloat16(llvm::IRBuilderBase &builder, llvm::Value *value) {
    llvm::Value *bits = builder.CreateShl(builder.CreateZExt(value, value->getType()->getWithNewBitWidth(32)), 16);
    return builder.CreateBitCast(bits, value->getType()->getWithNewType(builder.getFloatTy()));
}

/// Rounds to nearest even. A NaN is made quiet, so that it stays a NaN without its low half.
llvm::Value *narrowToBFloat16(llvm::IRBuilderBase &builder, llvm::Value *value) {
    llvm::Type *type = value->getType()->getWithNewType(builder.getInt32Ty());
    llvm::Value *bits = builder.CreateBitCast(value, type);
    llvm::Value *isOdd = builder.CreateAnd(builder.CreateLShr(bits, 16), 1);
    llvm::Value *rounded = builder.CreateAdd(builder.CreateAdd(bits, llvm::ConstantInt::get(type, 0x7fff)), isOdd);
    llvm::Value *chosen =
        builder.CreateSelect(builder.CreateFCmpUNO(value, value), builder.CreateOr(bits, 0x400000), rounded);
    return builder.CreateTrunc(builder.CreateLShr(chosen, 16), type->getWithNewBitWidth(16));
}

} // namespace

llvm::Value *FunctionEmitter::emitConversion(const Convert &convert) {
    const Type *from = convert.operand->type;
    const Type *to = convert.type;
    if (to->kind == Type::Void) {
        emitForEffect(*convert.operand);
        return nullptr;
    }
    llvm::Value *value = emitValue(*convert.operand);
    if (livesInMemory(to))
        return load({.pointer = value, .type = from}, to);

    if (isVaryingShortVector(to) && from->kind == Type::Vector)
        return makeShortVector(
            to, [&](unsigned index) { return convertLanes(shortVectorElement(value, index), from, to); });
    value = convertLanes(value, from, to);
    if (to->kind != Type::Vector)
        return to->isVarying() ? splat(value) : value;
    return from->kind == Type::Vector ? value : makeShortVector(to, [&](unsigned) { return value; });
}

llvm::Value *FunctionEmitter::convertLanes(llvm::Value *value, const Type *from, const Type *to) {
    llvm::Type *type = value->getType()->getWithNewType(representation.laneType(to));
    llvm::Type *int64 = type->getWithNewType(builder.getInt64Ty());
    if (value->getType()->isPtrOrPtrVectorTy()) {
        if (type->isPtrOrPtrVectorTy())
            return from->element->isSoa() ? pointerTo(settle(pointeeOf(value, from->element)), to) : value;
        if (type->isIntOrIntVectorTy(1))
            return builder.CreateIsNotNull(value);
        return convertNumber(builder.CreatePtrToInt(value, int64), /*isSigned=*/false, to);
    }
    if (type->isPtrOrPtrVectorTy())
        return builder.CreateIntToPtr(builder.CreateIntCast(value, int64, isSigned(from)), type);

    if (isBFloat16(from))
        return isBFloat16(to) ? value : convertNumber(widenBFloat16(builder, value), /*isSigned=*/true, to);
    return convertNumber(value, isSigned(from), to);
}

llvm::Value *FunctionEmitter::convertNumber(llvm::Value *value, bool isSigned, const Type *to) {
    if (isBFloat16(to))
        return narrowToBFloat16(builder,
                                convertNumber(value, isSigned, types.number(Scalar::Float, Variability::Uniform)));
    llvm::Type *type = value->getType()->getWithNewType(representation.laneType(to));
    if (type == value->getType())
        return value;
    const bool isFromFloat = value->getType()->isFPOrFPVectorTy();
    if (type->isIntOrIntVectorTy(1))
        return isFromFloat ? builder.CreateFCmpUNE(value, llvm::Constant::getNullValue(value->getType()))
                           : builder.CreateIsNotNull(value);
    // Through an int, a value that a narrow type cannot hold wraps, as it does in C on this machine.
    if (isFromFloat && type->isIntOrIntVectorTy() && type->getScalarSizeInBits() < 32)
        return builder.CreateTrunc(builder.CreateFPToSI(value, type->getWithNewBitWidth(32)), type);
    return builder.CreateCast(llvm::CastInst::getCastOpcode(value, isSigned, type, weft::isSigned(to)), value, type);
}

} // namespace weft
