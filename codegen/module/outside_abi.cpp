#include "codegen/module/outside_abi.h"

#include <array>

namespace weft {
namespace {

constexpr unsigned kMostResultMembers = 4;

class SignatureBuilder {
public:
    SignatureBuilder(Convention convention, const Representation &representation, TypeTable &types)
        : convention(convention), representation(representation), types(types),
          context(representation.maskType()->getContext()) {}

    OutsideSignature build(const Type *function, bool hasMask) {
        llvm::Type *result = addResult(function->element);
        for (const Type *parameter : function->parameters)
            addParameter(parameter);
        if (hasMask)
            parameters.push_back(representation.outsideMaskType());
        signature.hasMask = hasMask;
        signature.type = llvm::FunctionType::get(result, parameters, /*isVarArg=*/false);
        return signature;
    }

private:
    using Classes = std::array<llvm::Type *, 2>;

    /// An eightbyte goes in a vector register only if all that it holds is floating-point. Returns false if packing
    /// has left a part unaligned, which sends the whole value to memory.
    bool classifyParts(const Type *type, std::uint64_t offset, Classes &classes) {
        if (types.hasLaneCopies(type)) {
            const Type *copy = types.withVariability(type, Variability::Uniform);
            return classifyParts(types.arrayOf(copy, types.sizeOf(type) / types.sizeOf(copy)), offset, classes);
        }
        if (type->kind == Type::Struct) {
            // The header gives an empty struct a `char`, since C has no other way to make it one byte.
            if (type->structDecl->fields.empty())
                classes[offset / 8] = llvm::Type::getInt64Ty(context);
            for (const auto [index, field] : llvm::enumerate(type->structDecl->fields)) {
                const std::uint64_t start = offset + types.offsetOf(type, index);
                if (const std::optional<BitRange> bits = types.bitsOf(type, index); bits && bits->width != 0)
                    classes[start / 8] = classes[(start + bits->bytes() - 1) / 8] = llvm::Type::getInt64Ty(context);
                else if (!field.isPadding() && !classifyParts(types.fieldType(type, index), start, classes))
                    return false;
            }
        } else if (type->kind == Type::Array || type->kind == Type::Vector) {
            const std::uint64_t stride = types.sizeOf(type->element);
            for (std::uint64_t index = 0; stride != 0 && index < type->count; ++index)
                if (!classifyParts(type->element, offset + index * stride, classes))
                    return false;
        } else {
            if (offset % types.alignmentOf(types.withVariability(type, Variability::Uniform)) != 0)
                return false;
            const bool isFloat = representation.laneType(type)->isFloatingPointTy();
            for (std::uint64_t part = offset / 8; part * 8 < offset + types.sizeOf(type); ++part)
                if (!classes[part] || !isFloat)
                    classes[part] = isFloat ? llvm::Type::getDoubleTy(context) : llvm::Type::getInt64Ty(context);
        }
        return true;
    }

    /// Fails if there are more than `most`, or if some do not have bytes of their own.
    bool listMembers(const Type *type, std::uint64_t offset, unsigned most, Passing &passing) {
        if (type->isSoa() || isUnion(type) || type->kind == Type::Matrix || types.sizeOf(type) == 0)
            return false;
        if (type->isSimple()) {
            passing.pieces.push_back(
                {static_cast<unsigned>(offset), Representation::storedType(representation.valueType(type))});
            return passing.pieces.size() <= most;
        }
        return representation.partCount(type) != 0 &&
               llvm::all_of(llvm::seq(representation.partCount(type)), [&](std::uint64_t index) {
                   const Part part = representation.partOf(type, index);
                   return !(type->kind == Type::Struct && types.bitsOf(type, index)) &&
                          listMembers(part.type, offset + part.offset, most, passing);
               });
    }

    Passing classify(const Type *type, unsigned mostMembers) {
        if (type->isBool() && type->isVarying())
            return {Passing::Mask};
        if (type->isSimple() || type->kind == Type::Void)
            return {Passing::Direct};
        if (types.sizeOf(type) > kLargestInRegisters || type->kind == Type::Matrix) {
            Passing passing{Passing::Registers};
            return convention == Convention::ByMembers && listMembers(type, 0, mostMembers, passing)
                       ? passing
                       : Passing{Passing::Memory};
        }
        Classes classes{};
        if (!classifyParts(type, 0, classes))
            return {Passing::Memory};
        Passing passing{Passing::Registers};
        for (unsigned part = 0; part < classes.size(); ++part)
            if (classes[part])
                passing.pieces.push_back({8 * part, classes[part]});
        return passing;
    }

    /// C extends narrow integers to 32 bits, and to C a bfloat16 is a `uint16_t`.
    llvm::AttrBuilder extensionOf(const Type *type) {
        llvm::AttrBuilder attributes(context);
        const llvm::Type *value = representation.valueType(type);
        if (value->isIntegerTy() && value->getIntegerBitWidth() < 32)
            attributes.addAttribute(isSigned(type) ? llvm::Attribute::SExt : llvm::Attribute::ZExt);
        return attributes;
    }

    llvm::Type *storageOf(const Type *type) {
        return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), types.sizeOf(type));
    }

    void addInMemory(const llvm::AttrBuilder &attributes) {
        for (llvm::AttributeList *side : {&signature.callerAttributes, &signature.calleeAttributes})
            *side = side->addParamAttributes(context, parameters.size(), attributes);
        parameters.push_back(llvm::PointerType::getUnqual(context));
    }

    llvm::Type *addResult(const Type *type) {
        signature.result = classify(type, kMostResultMembers);
        switch (signature.result.kind) {
        case Passing::Direct:
            signature.calleeAttributes = signature.calleeAttributes.addRetAttributes(context, extensionOf(type));
            return representation.valueType(type);
        case Passing::Mask:
            return representation.outsideMaskType();
        case Passing::Registers: {
            llvm::SmallVector<llvm::Type *, 2> parts;
            for (const Passing::Piece &piece : signature.result.pieces)
                parts.push_back(piece.type);
            return llvm::StructType::get(context, parts);
        }
        case Passing::Memory:
            --freeIntegerRegisters;
            addInMemory(llvm::AttrBuilder(context).addStructRetAttr(storageOf(type)));
            return llvm::Type::getVoidTy(context);
        }
        llvm_unreachable("unknown way of passing");
    }

    /// Takes a register for each part, unless there are too few for all of them.
    bool takeRegisters(llvm::ArrayRef<Passing::Piece> parts) {
        const int integers = llvm::count_if(parts, [](const auto &part) { return part.type->isIntOrPtrTy(); });
        const int vectors = static_cast<int>(parts.size()) - integers;
        if (integers > freeIntegerRegisters || vectors > freeVectorRegisters)
            return false;
        freeIntegerRegisters -= integers;
        freeVectorRegisters -= vectors;
        return true;
    }

    void addParameter(const Type *type) {
        Passing passing = classify(type, freeIntegerRegisters + freeVectorRegisters);
        if (passing.kind == Passing::Registers && !takeRegisters(passing.pieces))
            passing = {Passing::Memory};
        switch (passing.kind) {
        case Passing::Direct:
        case Passing::Mask:
            signature.callerAttributes =
                signature.callerAttributes.addParamAttributes(context, parameters.size(), extensionOf(type));
            parameters.push_back(passing.kind == Passing::Mask ? representation.outsideMaskType()
                                                               : representation.valueType(type));
            takeRegisters({{0, parameters.back()}});
            break;
        case Passing::Registers:
            for (const Passing::Piece &piece : passing.pieces)
                parameters.push_back(piece.type);
            break;
        case Passing::Memory:
            addInMemory(llvm::AttrBuilder(context)
                            .addByValAttr(storageOf(type))
                            .addAlignmentAttr(std::max<std::uint64_t>(8, types.alignmentOf(type))));
            break;
        }
        signature.parameters.push_back(passing);
    }

    const Convention convention;
    const Representation &representation;
    TypeTable &types;
    llvm::LLVMContext &context;
    OutsideSignature signature;
    llvm::SmallVector<llvm::Type *> parameters;
    int freeIntegerRegisters = 6;
    int freeVectorRegisters = 8;
};

} // namespace

OutsideSignature outsideSignature(const Type *function, bool hasMask, Convention convention,
                                  const Representation &representation, TypeTable &types) {
    return SignatureBuilder(convention, representation, types).build(function, hasMask);
}

} // namespace weft
