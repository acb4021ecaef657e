// Loads and stores of uniform bit-fields, at a uniform or a varying address.
//
// Only the bytes that hold a field's bits are touched, since another thread may own the member beside it. They are
// reached as words of 8, 4, 2 and 1 bytes, which gathers and scatters have too.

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

llvm::SmallVector<FunctionEmitter::BitFieldWord, 2> FunctionEmitter::wordsOfBitField(const Address &field) {
    const BitRange range = *field.bits;
    llvm::SmallVector<BitFieldWord, 2> words;
    for (unsigned byte = 0, size = 0; byte < range.bytes(); byte += size) {
        size = std::min(llvm::bit_floor(range.bytes() - byte), 8U);
        const unsigned first = std::max(range.offset, 8 * byte);
        const unsigned end = std::min(range.offset + range.width, 8 * (byte + size));
        const Address address{.pointer = builder.CreatePtrAdd(field.pointer, builder.getInt64(byte)),
                              .type = types.number(unsignedOfSize(size), Variability::Uniform),
                              .isLocal = field.isLocal,
                              .isPacked = true};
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

} // namespace weft
