#include "codegen/module/representation.h"

#include <llvm/ADT/Sequence.h>

namespace weft {

llvm::Type *Representation::laneType(const Type *type) const {
    if (type->kind == Type::Pointer || type->kind == Type::Reference)
        return llvm::PointerType::getUnqual(context);
    switch (type->scalar) {
    case Scalar::Bool:
        return llvm::Type::getInt1Ty(context);
    case Scalar::Float16:
        return llvm::Type::getHalfTy(context);
    case Scalar::Float:
        return llvm::Type::getFloatTy(context);
    case Scalar::Double:
        return llvm::Type::getDoubleTy(context);
    default:
        return llvm::IntegerType::get(context, 8 * bytesOf(type->scalar));
    }
}

llvm::Type *Representation::valueType(const Type *type) const {
    if (type->kind == Type::Void)
        return llvm::Type::getVoidTy(context);
    if (livesInMemory(type))
        return llvm::PointerType::getUnqual(context);
    llvm::Type *lane = laneType(type);
    if (isVaryingShortVector(type))
        return llvm::ArrayType::get(varying(lane), type->count);
    if (type->kind == Type::Vector)
        return llvm::FixedVectorType::get(lane, type->count);
    return type->isVarying() ? varying(lane) : lane;
}

llvm::Type *Representation::storedType(llvm::Type *type) {
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
}

llvm::Constant *Representation::laneNumbers(llvm::Type *lane) const {
    llvm::SmallVector<llvm::Constant *, 16> numbers;
    for (unsigned number = 0; number < width; ++number)
        numbers.push_back(llvm::ConstantInt::get(lane, number));
    return llvm::ConstantVector::get(numbers);
}

llvm::Constant *Representation::constant(const Type *type, llvm::ArrayRef<std::uint64_t> lanes) const {
    llvm::Type *lane = laneType(type);
    const auto fromBits = [&](std::uint64_t bits) -> llvm::Constant * {
        if (lane->isPointerTy())
            return llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), bits), lane);
        const llvm::APInt value = llvm::APInt(64, bits).trunc(lane->getScalarSizeInBits());
        if (lane->isFloatingPointTy())
            return llvm::ConstantFP::get(context, llvm::APFloat(lane->getFltSemantics(), value));
        return llvm::ConstantInt::get(context, value);
    };
    if (!type->isVarying())
        return fromBits(lanes.front());
    if (lanes.size() == 1)
        return llvm::ConstantVector::getSplat(llvm::ElementCount::getFixed(width), fromBits(lanes.front()));
    return llvm::ConstantVector::get(llvm::to_vector<16>(llvm::map_range(lanes, fromBits)));
}

std::uint64_t Representation::partCount(const Type *type) const {
    if (type->kind == Type::Struct)
        return type->structDecl->fields.size();
    return type->isSimple() ? type->soaWidth : type->count;
}

Part Representation::partOf(const Type *type, std::uint64_t index) const {
    if (type->kind == Type::Struct)
        return {types.fieldType(type, index), types.offsetOf(type, index)};
    const Type *element = type->isSimple() ? types.withVariability(type, Variability::Uniform) : type->element;
    return {element, index * types.sizeOf(element)};
}

bool Representation::hasVaryingPart(const Type *type) const {
    if (type->kind == Type::Array)
        return hasVaryingPart(type->element);
    if (type->kind != Type::Struct)
        return type->isVarying();
    return llvm::any_of(llvm::seq<unsigned>(type->structDecl->fields.size()),
                        [&](unsigned field) { return hasVaryingPart(types.fieldType(type, field)); });
}

} // namespace weft
