// How values of the language's types are held in IR.
#pragma once

#include "frontend/tree/types.h"
#include "target/target.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DerivedTypes.h>

namespace weft {

/// Structs, arrays and matrices stay in memory, and their "value" is the address of a copy.
inline bool livesInMemory(const Type *type) {
    return type->kind == Type::Struct || type->kind == Type::Array || type->kind == Type::Matrix;
}

inline bool isFloating(const Type *type) {
    return (type->kind == Type::Number || type->kind == Type::Vector) && isFloating(type->scalar);
}

inline bool isSigned(const Type *type) {
    return (type->kind == Type::Number || type->kind == Type::Enum || type->kind == Type::Vector) &&
           isSignedInteger(type->scalar);
}

/// Whether the type is varying and is held as an array with one vector for each of its elements.
inline bool isVaryingShortVector(const Type *type) {
    return type->kind == Type::Vector && type->isVarying();
}

/// A member or an element of an object.
struct Part {
    const Type *type;
    std::uint64_t offset;
};

class Representation {
public:
    Representation(llvm::LLVMContext &context, TypeTable &types, const Target &target)
        : context(context), types(types), width(target.width), maskBits(target.maskBits) {}

    /// One lane of a simple type, or one element of a short vector.
    llvm::Type *laneType(const Type *type) const;
    llvm::Type *valueType(const Type *type) const;
    /// `type` as it is loaded and stored: a bool takes a byte.
    static llvm::Type *storedType(llvm::Type *type);

    llvm::FixedVectorType *varying(llvm::Type *lane) const { return llvm::FixedVectorType::get(lane, width); }
    llvm::FixedVectorType *maskType() const { return varying(llvm::Type::getInt1Ty(context)); }
    /// A mask as it crosses the boundary of an object file.
    llvm::FixedVectorType *outsideMaskType() const { return varying(llvm::IntegerType::get(context, maskBits)); }
    llvm::Constant *allOn() const { return llvm::Constant::getAllOnesValue(maskType()); }
    /// 0, 1, 2, ... in lanes of this integer type.
    llvm::Constant *laneNumbers(llvm::Type *lane) const;

    /// A constant of a simple type from the bits of each lane, or of all lanes.
    llvm::Constant *constant(const Type *type, llvm::ArrayRef<std::uint64_t> lanes) const;

    /// The parts that a list in braces initialises. Those of a number in an `soa` block are its values.
    std::uint64_t partCount(const Type *type) const;
    Part partOf(const Type *type, std::uint64_t index) const;

    /// Whether an object of this type holds a value for each lane somewhere in it.
    bool hasVaryingPart(const Type *type) const;

private:
    llvm::LLVMContext &context;
    TypeTable &types;
    unsigned width;
    unsigned maskBits;
};

} // namespace weft
