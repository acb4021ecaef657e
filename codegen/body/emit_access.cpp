// Loads, stores, copies and initialisation, under the mask where lanes that are off could tell.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {
namespace {

/// Longer arrays are copied in a loop.
constexpr std::uint64_t kLongestUnrolledCopy = 16;

/// Pads a vector with poison, or drops its last elements.
llvm::Value *resize(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned from, unsigned to) {
    if (from == to)
        return vector;
    return builder.CreateShuffleVector(vector,
                                       llvm::createSequentialMask(0, std::min(from, to), to - std::min(from, to)));
}

} // namespace

llvm::Value *FunctionEmitter::load(const Address &address, const Type *valueType) {
    if (valueType->kind == Type::Vector)
        return loadShortVector(address, valueType);
    if (!livesInMemory(valueType))
        return loadSimple(address);
    if (!address.isVarying() && address.type->variability == valueType->variability)
        return address.pointer;
    const Address gathered = allocate(valueType, "gathered");
    copy(gathered, address);
    return gathered.pointer;
}

void FunctionEmitter::store(const Address &address, llvm::Value *value, const Type *valueType) {
    if (livesInMemory(valueType))
        copy(address, {.pointer = value, .type = valueType});
    else if (valueType->kind == Type::Vector)
        storeShortVector(address, value);
    else
        storeSimple(address, value);
}

bool FunctionEmitter::keepsInactiveLanes(const Address &address) const {
    return mask != representation.allOn() && !(address.isLocal && address.declaredUnder == mask);
}

/// A lane that reaches a varying object through an address of its own uses its own lane of that object.
llvm::Value *FunctionEmitter::lanePointers(const Address &address) {
    if (!address.type->isVarying())
        return address.pointer;
    return offsetBy(address.pointer, representation.laneNumbers(builder.getInt64Ty()),
                    types.sizeOf(address.type) / module.target.width);
}

/// Programs cast pointers to arrays into pointers to varying values, so only one lane's alignment is certain.
llvm::Align FunctionEmitter::accessAlignment(const Address &address) {
    if (address.isPacked)
        return llvm::Align(1);
    const Type *type = address.type;
    const llvm::Align natural(types.alignmentOf(type));
    if (settings.forceAlignedMemory)
        return natural;
    if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(address.pointer))
        return std::min(slot->getAlign(), natural);
    return llvm::Align(types.alignmentOf(
        types.withVariability(type->kind == Type::Vector ? type->element : type, Variability::Uniform)));
}

llvm::Value *FunctionEmitter::loadSimple(const Address &address) {
    if (address.bits)
        return loadBitField(address);
    if (const std::optional<Address> word = laneWordOf(address))
        return loadFromLaneWord(address, *word);
    // As in any other varying object, the lanes that are off can be read.
    const bool readsAll = address.inLaneCopy && !address.inLaneCopy->offset->getType()->isVectorTy();
    llvm::Type *lane = Representation::storedType(representation.laneType(address.type));
    llvm::Value *value = nullptr;
    if (address.isVarying())
        value = callBuiltin(builder, Builtin::Gather, representation.varying(lane),
                            {lanePointers(address), readsAll ? representation.allOn() : mask});
    else
        value = builder.CreateAlignedLoad(address.type->isVarying() ? representation.varying(lane) : lane,
                                          address.pointer, accessAlignment(address));
    return address.type->isBool() ? builder.CreateIsNotNull(value) : value;
}

void FunctionEmitter::storeSimple(const Address &address, llvm::Value *value) {
    if (address.bits)
        return storeBitField(address, value);
    if (const std::optional<Address> word = laneWordOf(address))
        return storeToLaneWord(address, *word, value);
    if (address.isVarying() || address.type->isVarying())
        value = splat(value);
    const bool isMasked = address.type->isVarying() && keepsInactiveLanes(address);
    if (isMasked && address.isLocal && !address.isVarying())
        value = blend(mask, value, loadSimple(address));
    value = builder.CreateZExt(value, Representation::storedType(value->getType()));

    if (address.isVarying()) {
        callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {lanePointers(address), value, mask});
    } else if (isMasked && !address.isLocal) {
        llvm::CallInst *store =
            callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(), {address.pointer, value, mask});
        if (settings.forceAlignedMemory)
            store->addParamAttr(0, llvm::Attribute::getWithAlignment(store->getContext(), accessAlignment(address)));
    } else {
        builder.CreateAlignedStore(value, address.pointer, accessAlignment(address));
    }
}

// A uniform short vector is padded to a power of two, and moves whole.
llvm::Value *FunctionEmitter::loadShortVector(const Address &address, const Type *valueType) {
    if (!address.type->isUniform() || !valueType->isUniform() || !address.elements.empty())
        return makeShortVector(valueType, [&](unsigned index) { return loadSimple(vectorElement(address, index)); });
    const unsigned padded = types.sizeOf(valueType) / bytesOf(valueType->scalar);
    auto *type = llvm::FixedVectorType::get(Representation::storedType(representation.laneType(valueType)), padded);
    llvm::Value *value = builder.CreateAlignedLoad(type, address.pointer, accessAlignment(address));
    value = resize(builder, value, padded, valueType->count);
    return valueType->scalar == Scalar::Bool ? builder.CreateIsNotNull(value) : value;
}

void FunctionEmitter::storeShortVector(const Address &address, llvm::Value *value) {
    const Type *type = address.type;
    if (!type->isUniform() || address.isVarying() || !address.elements.empty()) {
        for (unsigned index = 0; index < (address.elements.empty() ? type->count : address.elements.size()); ++index)
            storeSimple(vectorElement(address, index), shortVectorElement(value, index));
        return;
    }
    value = builder.CreateZExt(value, Representation::storedType(value->getType()));
    value = resize(builder, value, type->count, types.sizeOf(type) / bytesOf(type->scalar));
    builder.CreateAlignedStore(value, address.pointer, accessAlignment(address));
}

/// The two types may differ in variability, and either address may be varying.
void FunctionEmitter::copy(const Address &destination, const Address &source) {
    const Type *type = destination.type;
    if (type->isSimple()) {
        llvm::Value *value = loadSimple(source);
        // A member that is uniform in every struct has room for one lane's value only.
        if (source.isVarying() && !destination.isVarying() && type->isUniform())
            value = builder.CreateExtractElement(value, firstLane(laneBits(mask)));
        storeSimple(destination, value);
        return;
    }
    const bool hasSameLayout = !destination.isVarying() && !source.isVarying() && !destination.soaLane &&
                               !source.soaLane && type->variability == source.type->variability;
    const bool isMasked = keepsInactiveLanes(destination) && representation.hasVaryingPart(type);
    if ((hasSameLayout && !isMasked) || type->kind == Type::Matrix) {
        const auto alignment = [&](const Address &address) {
            return llvm::Align(address.isLocal && !address.isPacked ? types.alignmentOf(type) : 1);
        };
        builder.CreateMemCpy(destination.pointer, alignment(destination), source.pointer, alignment(source),
                             types.sizeOf(type));
        return;
    }
    if (isUnion(type))
        return copy(wordsOf(destination), wordsOf(source));
    if (type->kind == Type::Struct) {
        for (const auto [index, field] : llvm::enumerate(type->structDecl->fields))
            if (!field.isPadding())
                copy(memberOf(destination, index), memberOf(source, index));
        return;
    }
    const auto copyElement = [&](llvm::Value *index) { copy(elementOf(destination, index), elementOf(source, index)); };
    const bool holdsAggregates = livesInMemory(type->element) && types.sizeOf(type) > 64 * 64;
    if (type->count > kLongestUnrolledCopy || holdsAggregates) {
        emitCountedLoop(builder.getInt64(0), builder.getInt64(type->count), 1, /*reachesEnd=*/true, copyElement);
        return;
    }
    for (std::uint64_t index = 0; index < type->count; ++index)
        copyElement(builder.getInt64(index));
}

void FunctionEmitter::initialise(const Address &object, const Expr &value) {
    const bool hasLayoutOfValue =
        (livesInMemory(value.type) || value.type->isSoa()) && object.type->variability == value.type->variability;
    if (const auto *list = llvm::dyn_cast<InitList>(&value); list && hasLayoutOfValue)
        initialiseFromList(object, *list);
    else if (const auto *call = llvm::dyn_cast<Call>(&value); call && hasLayoutOfValue && !object.isPacked)
        emitCall(*call, object.pointer);
    else if (const auto *read = llvm::dyn_cast<Load>(&value); read && hasLayoutOfValue) {
        const Address source = emitPlace(*read->place);
        setPosition(value.location);
        copy(object, source);
    } else {
        store(object, emitValue(value), value.type);
    }
}

void FunctionEmitter::initialiseFromList(const Address &object, const InitList &list) {
    const Type *type = object.type;
    const llvm::Align alignment(object.isPacked ? 1 : types.alignmentOf(type));
    const std::uint64_t size = types.sizeOf(type);
    const bool isComplete = list.elements.size() == representation.partCount(type) && !isUnion(type);
    // A large object that is mostly zero is better cleared than copied.
    if (isComplete || size <= 4096)
        if (llvm::Constant *constant = module.constantObject(list, type); constant && !constant->isNullValue()) {
            builder.CreateMemCpy(object.pointer, alignment, module.privateConstant(constant, alignment), alignment,
                                 size);
            return;
        }
    if (!isComplete)
        builder.CreateMemSet(object.pointer, builder.getInt8(0), size, alignment);
    for (auto [position, element] : llvm::enumerate(list.elements)) {
        const std::uint64_t index = list.unionMember + position;
        if (type->kind == Type::Struct && (type->structDecl->fields[index].bitWidth || types.hasLaneCopies(type))) {
            if (!type->structDecl->fields[index].isPadding()) {
                llvm::Value *value = emitValue(*element);
                store(memberOf(object, index), value, element->type);
            }
            continue;
        }
        const Part part = representation.partOf(type, index);
        Address address = object;
        address.type = part.type;
        address.isPacked |= type->kind == Type::Struct && type->structDecl->mayMisalign(index);
        address.pointer = builder.CreatePtrAdd(object.pointer, builder.getInt64(part.offset));
        initialise(address, *element);
    }
}

} // namespace weft
