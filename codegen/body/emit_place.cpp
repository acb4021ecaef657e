// Addresses: of variables, members and elements, and the arithmetic of pointers.
//
// A pointer to an `soa` type is the address of a block, with the element's position in the block in its top 16 bits.
// So it is eight bytes like any other, and C's pointer to the first block is one too.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

/// Whether `pointer` points to one element of an `soa` block, rather than to whole blocks.
bool pointsIntoSoaBlock(const Type *pointer) {
    return pointer->element->isSoa();
}

} // namespace

Address FunctionEmitter::emitPlace(const Place &place) {
    switch (place.kind) {
    case ExprKind::VariableRef: {
        const Variable &variable = *llvm::cast<VariableRef>(place).variable;
        if (variable.storage == Variable::Automatic)
            return locals.at(&variable);
        return {.pointer = module.globalOf(variable), .type = variable.type};
    }
    case ExprKind::Deref:
        return settle(emitPointee(*llvm::cast<Deref>(place).pointer));
    case ExprKind::Member:
        return memberOf(emitPlace(*llvm::cast<Member>(place).base), llvm::cast<Member>(place).field);
    case ExprKind::Index: {
        const Address base = emitPlace(*llvm::cast<Index>(place).base);
        return elementOf(base, emitIndex(*llvm::cast<Index>(place).index));
    }
    case ExprKind::Elements: {
        Address vector = emitPlace(*llvm::cast<Elements>(place).base);
        vector.elements = llvm::cast<Elements>(place).elements;
        return vector;
    }
    case ExprKind::Temporary: {
        const Address object = allocate(place.type, "temporary");
        initialise(object, *llvm::cast<Temporary>(place).value);
        return object;
    }
    default:
        llvm_unreachable("not a place");
    }
}

Address FunctionEmitter::emitPointee(const Expr &pointer) {
    if (const auto *address = llvm::dyn_cast<AddressOf>(&pointer); address && pointsIntoSoaBlock(pointer.type)) {
        Address element = emitPlace(*address->place);
        element.type = pointer.type->element;
        element.soaLane = element.soaLane ? element.soaLane : builder.getInt64(0);
        return element;
    }
    const auto *sum = llvm::dyn_cast<PointerAdd>(&pointer);
    if (!sum)
        return pointeeOf(emitValue(pointer), pointer.type->element);
    const Address base = emitPointee(*sum->pointer);
    llvm::Value *index = emitIndex(*sum->index);
    return advance(base, sum->subtracts ? builder.CreateNeg(index) : index);
}

Address FunctionEmitter::pointeeOf(llvm::Value *pointer, const Type *pointee) {
    if (!pointee->isSoa())
        return {.pointer = pointer, .type = pointee};
    llvm::Value *bits = builder.CreatePtrToInt(pointer, pointer->getType()->getWithNewType(builder.getInt64Ty()));
    llvm::Value *lane = builder.CreateLShr(bits, kSoaLaneShift);
    llvm::Value *block = builder.CreatePtrAdd(pointer, builder.CreateNeg(builder.CreateShl(lane, kSoaLaneShift)));
    return {.pointer = block, .type = pointee, .soaLane = lane};
}

llvm::Value *FunctionEmitter::pointerTo(const Address &address, const Type *pointerType) {
    llvm::Value *pointer = address.pointer;
    if (address.soaLane && pointsIntoSoaBlock(pointerType))
        pointer = builder.CreatePtrAdd(pointer, builder.CreateShl(address.soaLane, kSoaLaneShift));
    return pointerType->isVarying() ? splat(pointer) : pointer;
}

llvm::Value *FunctionEmitter::emitIndex(const Expr &index) {
    llvm::Value *value = emitValue(index);
    return builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(64), isSigned(index.type));
}

llvm::Value *FunctionEmitter::offsetBy(llvm::Value *pointer, llvm::Value *index, std::uint64_t stride) {
    // Not `inbounds`: programs form addresses outside an array for lanes that are off.
    return builder.CreateGEP(llvm::ArrayType::get(builder.getInt8Ty(), stride), pointer, index);
}

/// One value in an `soa` block is an ordinary uniform object.
Address FunctionEmitter::settle(Address address) {
    if (!address.type->isSoa() || !address.type->isSimple())
        return address;
    address.type = types.withVariability(address.type, Variability::Uniform);
    if (address.soaLane)
        address.pointer = offsetBy(address.pointer, address.soaLane, types.sizeOf(address.type));
    address.soaLane = nullptr;
    return address;
}

/// Each lane's own copy of a union that has them.
Address FunctionEmitter::laneCopyOf(Address someUnion) {
    someUnion.type = types.withVariability(someUnion.type, Variability::Uniform);
    if (!someUnion.isVarying())
        someUnion.inLaneCopy = {someUnion.pointer, types.sizeOf(someUnion.type), builder.getInt64(0)};
    someUnion.pointer =
        offsetBy(someUnion.pointer, representation.laneNumbers(builder.getInt64Ty()), types.sizeOf(someUnion.type));
    return someUnion;
}

void FunctionEmitter::moveInLaneCopy(Address &address, llvm::Value *index, std::uint64_t stride) {
    if (!address.inLaneCopy)
        return;
    llvm::Value *&offset = address.inLaneCopy->offset;
    llvm::Value *bytes = builder.CreateMul(index, llvm::ConstantInt::get(index->getType(), stride));
    const bool isVarying = offset->getType()->isVectorTy() || bytes->getType()->isVectorTy();
    offset = isVarying ? builder.CreateAdd(splat(offset), splat(bytes)) : builder.CreateAdd(offset, bytes);
}

Address FunctionEmitter::wordsOf(const Address &someUnion) {
    Address words = types.hasLaneCopies(someUnion.type) ? laneCopyOf(someUnion) : someUnion;
    words.type = types.wordsOf(words.type);
    words.isPacked |= types.alignmentOf(words.type) > types.alignmentOf(someUnion.type);
    return words;
}

Address FunctionEmitter::memberOf(const Address &base, unsigned field) {
    if (types.hasLaneCopies(base.type))
        return memberOf(laneCopyOf(base), field);
    Address member = base;
    member.type = types.fieldType(base.type, field);
    member.isPacked |= base.type->structDecl->mayMisalign(field);
    if (const std::uint64_t offset = types.offsetOf(base.type, field))
        member.pointer = builder.CreatePtrAdd(base.pointer, builder.getInt64(offset));
    moveInLaneCopy(member, builder.getInt64(types.offsetOf(base.type, field)), 1);
    if (types.bitsOf(base.type, field))
        locateBitField(member, base.type, field);
    if (base.type->isSoa() && !member.soaLane)
        member.soaLane = builder.getInt64(0);
    return settle(member);
}

Address FunctionEmitter::elementOf(const Address &base, llvm::Value *index) {
    Address element = base;
    element.type = base.type->element;
    element.pointer = offsetBy(base.pointer, index, types.sizeOf(element.type));
    moveInLaneCopy(element, index, types.sizeOf(element.type));
    if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(element.pointer); step && index->getType()->isVectorTy())
        step->setMetadata(kArrayLength, llvm::MDNode::get(module.context, llvm::ConstantAsMetadata::get(
                                                                              builder.getInt64(base.type->count))));
    return settle(element);
}

Address FunctionEmitter::vectorElement(const Address &vector, unsigned index) {
    return elementOf(vector, builder.getInt64(vector.elements.empty() ? index : vector.elements[index]));
}

Address FunctionEmitter::advance(Address address, llvm::Value *index) {
    const Type *type = address.type;
    const std::uint64_t stride = type->kind == Type::Void ? 1 : types.sizeOf(type);
    if (!type->isSoa() || type->kind != Type::Struct) {
        address.pointer = offsetBy(address.pointer, index, stride);
        return address;
    }
    if (llvm::Value *lane = address.soaLane) {
        const bool isVarying = lane->getType()->isVectorTy() || index->getType()->isVectorTy();
        index = builder.CreateNSWAdd(isVarying ? splat(lane) : lane, isVarying ? splat(index) : index);
    }
    address.pointer = offsetBy(address.pointer, builder.CreateAShr(index, llvm::Log2_32(type->soaWidth)), stride);
    address.soaLane = builder.CreateAnd(index, type->soaWidth - 1);
    return address;
}

llvm::Value *FunctionEmitter::emitPointerDifference(const PointerDifference &difference) {
    const Address left = emitPointee(*difference.left);
    const Address right = emitPointee(*difference.right);
    llvm::Type *type = representation.valueType(difference.type);
    const auto number = [&](llvm::Value *value) {
        value = type->isVectorTy() ? splat(value) : value;
        return value->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrToInt(value, type) : value;
    };
    const std::uint64_t stride =
        left.type->kind == Type::Void ? 1 : std::max<std::uint64_t>(types.sizeOf(left.type), 1);
    llvm::Value *bytes = builder.CreateSub(number(left.pointer), number(right.pointer));
    llvm::Value *objects = builder.CreateSDiv(bytes, llvm::ConstantInt::get(type, stride));
    if (!left.type->isSoa() || left.type->kind != Type::Struct)
        return objects;
    return builder.CreateAdd(builder.CreateMul(objects, llvm::ConstantInt::get(type, left.type->soaWidth)),
                             builder.CreateSub(number(left.soaLane), number(right.soaLane)));
}

} // namespace weft
