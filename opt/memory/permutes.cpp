#include "opt/memory/permutes.h"

#include "opt/memory/abilities.h"
#include "opt/memory/access.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned kByteShuffleBytes = 16;
/// The most pieces of a table that are permuted and then blended.
constexpr unsigned kMaxParts = 8;

} // namespace

std::optional<unsigned> permuteCost(unsigned elementBytes, unsigned entries, unsigned lanes,
                                    const PassContext &context) {
    const MemoryAbilities abilities = memoryAbilities(context);
    const unsigned registerBytes = context.target.has("avx2") ? context.target.vectorBits() / 8 : kByteShuffleBytes;
    const unsigned partBytes = elementBytes >= abilities.twoRegisterElementBytes ? 2 * registerBytes
                               : elementBytes >= abilities.permutedElementBytes  ? registerBytes
                                                                                 : kByteShuffleBytes;
    const unsigned parts = divideCeil(bit_ceil(entries) * elementBytes, partBytes);
    if (!context.target.has("ssse3") || parts > kMaxParts || !isUIntN(8 * elementBytes, entries - 1))
        return std::nullopt;
    // Wider elements need the index of each of their bytes, and the choice among parts takes a test of its own.
    const bool goesByBytes = elementBytes > 1 && elementBytes < abilities.permutedElementBytes;
    return divideCeil(lanes * elementBytes, registerBytes) * (goesByBytes ? 3 * parts + 1 : 2 * parts - 1);
}

Value *emitPermute(IRBuilderBase &builder, Value *entries, Value *index) {
    const unsigned count = lanesOf(entries);
    const unsigned fewest = 8 * kByteShuffleBytes / entries->getType()->getScalarSizeInBits();
    SmallVector<int> padding;
    for (const unsigned entry : seq(std::max(bit_ceil(count), fewest)))
        padding.push_back(std::min(entry, count));
    entries = builder.CreateShuffleVector(entries, Constant::getNullValue(entries->getType()), padding);
    index = builder.CreateFreeze(builder.CreateSExtOrTrunc(index, index->getType()->getWithNewBitWidth(32)));
    return callBuiltin(builder, Builtin::Permute, index->getType()->getWithNewType(entries->getType()->getScalarType()),
                       {entries, index});
}

} // namespace weft
