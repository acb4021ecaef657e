// The objects of an evaluation, and the loads, stores and copies that reach them.
#include "frontend/check/arithmetic.h"
#include "frontend/check/evaluation/interpreter.h"

namespace weft::checking {

namespace {

/// Touching this many bytes counts as a step.
constexpr unsigned kBytesPerStep = 32;
/// What it costs to make an object, whatever its size.
constexpr unsigned kStepsPerObject = 2;

WEFT_DIAGNOSTIC(VariableNotConstant, Note, "the value of '{0}' is known only at run time", llvm::StringRef);
WEFT_DIAGNOSTIC(ChangesOutside, Note, "this would change '{0}', which is declared outside the evaluation",
                llvm::StringRef);
WEFT_DIAGNOSTIC(TooMuchMemory, Note, "evaluation stops at the limit of {0} MiB of variables", std::uint64_t);
WEFT_DIAGNOSTIC(NoObject, Note, "this pointer is null, or its object no longer exists");
WEFT_DIAGNOSTIC(OutsideObject, Note, "this goes outside the object that the pointer is to");
WEFT_DIAGNOSTIC(ReadsUnset, Note, "this reads something that has not been given a value");

std::uint32_t offsetIn(std::uint64_t pointer) {
    return llvm::Lo_32(pointer);
}

/// Of one lane.
unsigned bytesOfSimple(const Type *type) {
    return isArithmetic(type) ? bytesOf(type->scalar) : sizeof(std::uint64_t);
}

} // namespace

Interpreter::Pointer Interpreter::addObject(Object object) {
    liveBytes += object.bytes.size();
    objects[++objectCount] = std::make_unique<Object>(std::move(object));
    return llvm::Make_64(objectCount, 0);
}

Interpreter::Object *Interpreter::objectAt(Pointer pointer) {
    const auto found = objects.find(llvm::Hi_32(pointer));
    if (found == objects.end())
        fail(NoObject);
    return failure ? nullptr : found->second.get();
}

Interpreter::Location Interpreter::allocate(const Type *type) {
    if (isError(type) || !isComplete(type)) {
        failSilently();
        return {0, types.error()};
    }
    const std::uint64_t size = types.sizeOf(type);
    if (type->isSoa() || innermostElement(type)->kind == Type::Matrix)
        refuse("the use of a matrix or an 'soa' type");
    if (size > Evaluator::kMostBytes - liveBytes)
        fail(TooMuchMemory, Evaluator::kMostBytes >> 20);
    if (!spend(kStepsPerObject + size / kBytesPerStep))
        return {0, type};
    return {addObject({.size = size, .bytes = std::vector<Byte>(size)}), type};
}

Interpreter::Location Interpreter::allocateInFrame(const Node &owner, const Type *type) {
    release(frames.back().objects.lookup(&owner));
    const Location object = allocate(type);
    frames.back().objects[&owner] = object.pointer;
    return object;
}

void Interpreter::release(Pointer pointer) {
    if (const auto found = objects.find(llvm::Hi_32(pointer)); found != objects.end()) {
        liveBytes -= found->second->bytes.size();
        objects.erase(found);
    }
}

Interpreter::Location Interpreter::locate(const Variable &variable) {
    if (const Pointer local = frames.back().objects.lookup(&variable))
        return {local, variable.type};
    if (const Pointer known = outside.lookup(&variable))
        return {known, variable.type};
    if (!variable.type->isConst || !variable.initializer) {
        if (variable.storage == Variable::Automatic)
            fail(VariableNotConstant, variable.name);
        const std::uint64_t size = isComplete(variable.type) ? types.sizeOf(variable.type) : UINT32_MAX;
        return {outside[&variable] = addObject({.size = size, .variable = &variable}), variable.type};
    }
    const Location constant = allocate(variable.type);
    outside[&variable] = constant.pointer;
    initialise(constant, *variable.initializer);
    if (Object *object = objectAt(constant.pointer))
        object->variable = &variable;
    return constant;
}

Interpreter::Pointer Interpreter::advance(Pointer pointer, std::int64_t count, std::uint64_t stride) {
    const Object *object = count == 0 ? nullptr : objectAt(pointer);
    if (!object)
        return pointer;
    std::int64_t offset = 0;
    if (llvm::MulOverflow<std::int64_t>(count, stride, offset) ||
        llvm::AddOverflow<std::int64_t>(offset, offsetIn(pointer), offset) || !llvm::isUInt<32>(offset) ||
        static_cast<std::uint64_t>(offset) > object->size)
        fail(OutsideObject);
    return llvm::Make_64(llvm::Hi_32(pointer), offset);
}

/// Empty after a failure.
llvm::MutableArrayRef<Interpreter::Byte> Interpreter::bytesAt(Pointer pointer, std::uint64_t count, bool isWritten) {
    Object *object = objectAt(pointer);
    if (!object)
        return {};
    if (object->variable && isWritten)
        fail(ChangesOutside, object->variable->name);
    else if (object->variable && object->bytes.empty())
        fail(VariableNotConstant, object->variable->name);
    else if (offsetIn(pointer) + count > object->size)
        fail(OutsideObject);
    if (!spend(count / kBytesPerStep))
        return {};
    return llvm::MutableArrayRef(object->bytes).slice(offsetIn(pointer), count);
}

/// A member or an element. In a union that has a copy for each lane, it is that of the first copy.
Interpreter::Location Interpreter::partOf(const Location &whole, std::uint64_t index) {
    if (failure)
        return {0, types.error()};
    const Type *type = whole.type;
    if (type->kind != Type::Struct) {
        index = whole.elements.empty() ? index : whole.elements[index];
        return {advance(whole.pointer, index, types.sizeOf(type->element)), type->element};
    }
    if (types.hasLaneCopies(type))
        type = types.withVariability(type, Variability::Uniform);
    return {advance(whole.pointer, types.offsetOf(type, index), 1), types.fieldType(type, index),
            types.bitsOf(type, index)};
}

Interpreter::Location Interpreter::wordsOf(const Location &someUnion) {
    return {someUnion.pointer, types.wordsOf(someUnion.type)};
}

std::uint64_t Interpreter::loadSimple(const Location &location, bool mayBeUnset) {
    const Type *type = location.type;
    const BitRange range = location.bits.value_or(BitRange{0, 8 * bytesOfSimple(type)});
    llvm::APInt bits(8 * range.bytes(), 0);
    for (const auto [index, byte] : llvm::enumerate(bytesAt(location.pointer, range.bytes(), /*isWritten=*/false))) {
        if (byte.kind == Byte::Unset && !mayBeUnset)
            fail(ReadsUnset);
        else if (isArithmetic(type) ? byte.kind == Byte::PartOfPointer : byte.kind == Byte::Data && byte.bits != 0)
            refuse("converting between an address and a number");
        bits.insertBits(byte.bits, 8 * index, 8);
    }
    if (failure)
        return 0;
    const std::uint64_t value = bits.extractBitsAsZExtValue(range.width, range.offset);
    if (location.bits && isSignedBitField(type))
        return convertBits(llvm::SignExtend64(value, range.width), Scalar::Int64, type->scalar);
    return type->isBool() ? value != 0 : value;
}

void Interpreter::storeSimple(const Location &location, std::uint64_t bits) {
    const BitRange range = location.bits.value_or(BitRange{0, 8 * bytesOfSimple(location.type)});
    const llvm::MutableArrayRef<Byte> bytes = bytesAt(location.pointer, range.bytes(), /*isWritten=*/true);
    llvm::APInt image(8 * range.bytes(), 0);
    if (location.bits)
        for (const auto [index, byte] : llvm::enumerate(bytes))
            image.insertBits(byte.bits, 8 * index, 8);
    image.insertBits(bits, range.offset, range.width);
    const Byte::Kind kind = isArithmetic(location.type) || bits == 0 ? Byte::Data : Byte::PartOfPointer;
    for (const auto [index, byte] : llvm::enumerate(bytes))
        byte = {static_cast<std::uint8_t>(image.extractBitsAsZExtValue(8, 8 * index)), kind};
}

Interpreter::Value Interpreter::load(const Location &location, const Expr &owner) {
    const Type *type = owner.type;
    if (type->kind == Type::Vector) {
        Value elements;
        for (std::uint64_t index = 0; index < type->count && spend(1); ++index)
            elements.push_back(loadSimple(partOf(location, index)));
        return elements;
    }
    if (type->isSimple())
        return {loadSimple(location)};
    if (location.type->variability == type->variability)
        return {location.pointer};
    const Location converted = allocateInFrame(owner, type);
    copy(converted, location);
    return {converted.pointer};
}

void Interpreter::store(const Location &location, const Value &value, const Type *valueType) {
    if (valueType->kind == Type::Vector)
        for (const auto [index, element] : llvm::enumerate(value))
            storeSimple(partOf(location, index), element);
    else if (valueType->isSimple())
        storeSimple(location, value.front());
    else
        copy(location, {value.front(), valueType});
}

/// What is unset stays so. The two may differ in variability.
void Interpreter::copy(const Location &destination, const Location &source) {
    const Type *type = destination.type;
    if (!spend(1))
        return;
    if (destination.bits || source.bits) {
        storeSimple(destination, loadSimple(source, /*mayBeUnset=*/true));
    } else if (type->isSimple() || type->variability == source.type->variability) {
        const std::uint64_t size = type->isSimple() ? bytesOfSimple(type) : types.sizeOf(type);
        const llvm::ArrayRef<Byte> from = bytesAt(source.pointer, size, /*isWritten=*/false);
        const llvm::MutableArrayRef<Byte> to = bytesAt(destination.pointer, size, /*isWritten=*/true);
        if (!failure)
            std::memmove(to.data(), from.data(), size * sizeof(Byte));
    } else if (isUnion(type)) {
        copy(wordsOf(destination), wordsOf(source));
    } else {
        const std::uint64_t count = type->kind == Type::Struct ? type->structDecl->fields.size() : type->count;
        for (std::uint64_t index = 0; index < count && !failure; ++index)
            if (type->kind != Type::Struct || !type->structDecl->fields[index].isPadding())
                copy(partOf(destination, index), partOf(source, index));
    }
}

void Interpreter::initialise(const Location &object, const Expr &initializer) {
    const auto *list = llvm::dyn_cast<InitList>(&initializer);
    if (!list || object.type->isSimple() || failure)
        return store(object, value(initializer), initializer.type);
    llvm::fill(bytesAt(object.pointer, types.sizeOf(object.type), /*isWritten=*/true), Byte{0, Byte::Data});
    for (const auto [index, element] : llvm::enumerate(list->elements)) {
        const std::uint64_t part = list->unionMember + index;
        if (spend(1) && (object.type->kind != Type::Struct || !object.type->structDecl->fields[part].isPadding()))
            initialise(partOf(object, part), *element);
    }
}

} // namespace weft::checking
