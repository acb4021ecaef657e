// Loads and stores of what is only some bits of a word: a uniform bit-field, or a member of a small varying union.
//
// A store to a bit-field may rewrite the bit-fields beside it, as in C, but no other member, which another thread may
// own. Its bytes are reached as words of 8, 4, 2 and 1 bytes, which gathers and scatters have too.
//
// The copies of a union of 2, 4 or 8 bytes lie just as the lanes of an integer of that size do. So its members are
// reached by shifts, and it can stay in a register.

#include "codegen/body/function_emitter.h"

namespace weft {

/// One word of a bit-field's bytes.
struct FunctionEmitter::BitFieldWord {
    Address address;
    /// Where the bits that it holds start in the word and in the field's value, and how many there are.
    unsigned inWord = 0;
    unsigned inValue = 0;
    unsigned count = 0;
};

/// Widens the field's bytes to the aligned word of its type if that holds no ordinary member. Such words are often
/// consecutive from lane to lane, where the field's own bytes are not.
void FunctionEmitter::locateBitField(Address &member, const Type *structType, unsigned index) {
    member.bits = types.bitsOf(structType, index);
    member.bitFieldBytes = member.bits->bytes();
    const auto isInRun = [&](unsigned other) {
        return types.bitsOf(structType, other).value_or(BitRange()).width != 0;
    };
    const unsigned count = structType->structDecl->fields.size();
    unsigned first = index;
    unsigned end = index + 1;
    while (first > 0 && isInRun(first - 1))
        --first;
    while (end < count && isInRun(end))
        ++end;
    const std::uint64_t limit =
        end == count || isUnion(structType) ? types.sizeOf(structType) : types.offsetOf(structType, end);
    const std::uint64_t offset = types.offsetOf(structType, index);
    const unsigned bytes = bytesOf(member.type->scalar);
    const unsigned before = offset % bytes;
    if (offset - before < types.offsetOf(structType, first) || offset - before + bytes > limit ||
        before + member.bitFieldBytes > bytes)
        return;
    llvm::Value *back = builder.getInt64(-std::int64_t{before});
    member.pointer = builder.CreatePtrAdd(member.pointer, back);
    moveInLaneCopy(member, back, 1);
    member.bits->offset += 8 * before;
    member.bitFieldBytes = bytes;
}

llvm::SmallVector<FunctionEmitter::BitFieldWord, 2> FunctionEmitter::wordsOfBitField(const Address &field) {
    const BitRange range = *field.bits;
    llvm::SmallVector<BitFieldWord, 2> words;
    for (unsigned byte = 0, size = 0; byte < field.bitFieldBytes; byte += size) {
        size = std::min(llvm::bit_floor(field.bitFieldBytes - byte), 8U);
        const unsigned first = std::max(range.offset, 8 * byte);
        const unsigned end = std::min(range.offset + range.width, 8 * (byte + size));
        Address address = field;
        address.pointer = builder.CreatePtrAdd(field.pointer, builder.getInt64(byte));
        address.type = types.number(unsignedOfSize(size), Variability::Uniform);
        address.isPacked = true;
        address.bits.reset();
        moveInLaneCopy(address, builder.getInt64(byte), 1);
        words.push_back({address, first - 8 * byte, first - range.offset, end - first});
    }
    return words;
}

llvm::Value *FunctionEmitter::loadBitField(const Address &field) {
    const unsigned bits = 8 * bytesOf(field.type->scalar);
    llvm::Value *value = nullptr;
    for (const BitFieldWord &word : wordsOfBitField(field)) {
        llvm::Value *part = builder.CreateLShr(loadSimple(word.address), word.inWord);
        part = builder.CreateZExtOrTrunc(part, part->getType()->getWithNewBitWidth(bits));
        part = builder.CreateShl(part, word.inValue);
        value = value ? builder.CreateOr(value, part) : part;
    }
    const unsigned excess = bits - field.bits->width;
    value = builder.CreateShl(value, excess);
    value = isSignedBitField(field.type) ? builder.CreateAShr(value, excess) : builder.CreateLShr(value, excess);
    return field.type->isBool() ? builder.CreateIsNotNull(value) : value;
}

void FunctionEmitter::storeBitField(const Address &field, llvm::Value *value) {
    value = builder.CreateZExt(value, Representation::storedType(value->getType()));
    if (field.isVarying())
        value = splat(value);
    for (const BitFieldWord &word : wordsOfBitField(field)) {
        const unsigned bits = 8 * bytesOf(word.address.type->scalar);
        llvm::Value *part = builder.CreateLShr(value, word.inValue);
        part = builder.CreateZExtOrTrunc(part, part->getType()->getWithNewBitWidth(bits));
        if (word.count != bits) {
            const llvm::APInt own = llvm::APInt::getBitsSet(bits, word.inWord, word.inWord + word.count);
            // The other bits may never have been set.
            llvm::Value *others = builder.CreateAnd(builder.CreateFreeze(loadSimple(word.address)), ~own);
            part = builder.CreateOr(others, builder.CreateAnd(builder.CreateShl(part, word.inWord), own));
        }
        storeSimple(word.address, part);
    }
}

std::optional<Address> FunctionEmitter::laneWordOf(const Address &part) {
    if (!part.inLaneCopy || !llvm::is_contained({2U, 4U, 8U}, part.inLaneCopy->copyBytes))
        return std::nullopt;
    return Address{.pointer = part.inLaneCopy->start,
                   .type = types.number(unsignedOfSize(part.inLaneCopy->copyBytes), Variability::Varying),
                   .isLocal = part.isLocal,
                   .declaredUnder = part.declaredUnder,
                   .isPacked = true};
}

llvm::Value *FunctionEmitter::loadFromLaneWord(const Address &part, const Address &word) {
    llvm::Value *bits = loadSimple(word);
    llvm::Value *shift = builder.CreateShl(builder.CreateTrunc(splat(part.inLaneCopy->offset), bits->getType()), 3);
    bits = builder.CreateTrunc(builder.CreateLShr(bits, shift),
                               representation.varying(builder.getIntNTy(8 * types.sizeOf(part.type))));
    return part.type->isBool()
               ? builder.CreateIsNotNull(bits)
               : builder.CreateBitOrPointerCast(bits, representation.varying(representation.laneType(part.type)));
}

void FunctionEmitter::storeToLaneWord(const Address &part, const Address &word, llvm::Value *value) {
    const unsigned count = 8 * types.sizeOf(part.type);
    llvm::Type *type = representation.valueType(word.type);
    value = splat(value);
    if (!part.type->isBool())
        value = builder.CreateBitOrPointerCast(value, representation.varying(builder.getIntNTy(count)));
    value = builder.CreateZExt(value, type);
    if (count != type->getScalarSizeInBits()) {
        llvm::Value *shift = builder.CreateShl(builder.CreateTrunc(splat(part.inLaneCopy->offset), type), 3);
        llvm::Value *own =
            builder.CreateShl(llvm::ConstantInt::get(type, llvm::maskTrailingOnes<std::uint64_t>(count)), shift);
        // The other bits may never have been set.
        llvm::Value *others = builder.CreateAnd(builder.CreateFreeze(loadSimple(word)), builder.CreateNot(own));
        value = builder.CreateOr(others, builder.CreateShl(value, shift));
    }
    storeSimple(word, value);
}

} // namespace weft
