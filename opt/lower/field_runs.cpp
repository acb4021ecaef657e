#include "opt/lower/field_runs.h"

#include "opt/analysis/registry.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::lower {

using namespace llvm;

namespace {

/// Transposes each square block of as many elements as there are vectors. Each round zips the first half of the vectors
/// with the second: vector 2j takes the lower halves of the blocks of vectors j and j + side / 2, and 2j + 1 the upper.
SmallVector<Value *> transposeBlocks(IRBuilderBase &builder, SmallVector<Value *> vectors) {
    const unsigned side = vectors.size();
    const unsigned lanes = lanesOf(vectors.front());
    for (unsigned round = 1; round < side; round *= 2) {
        SmallVector<Value *> zipped;
        for (const unsigned index : seq(side)) {
            SmallVector<int> mask;
            for (const unsigned lane : seq(lanes)) {
                const unsigned half = lane - lane % side + index % 2 * side / 2;
                mask.push_back(lane % 2 * lanes + half + lane % side / 2);
            }
            zipped.push_back(builder.CreateShuffleVector(vectors[index / 2], vectors[index / 2 + side / 2], mask));
        }
        vectors = std::move(zipped);
    }
    return vectors;
}

} // namespace

void movePacked(IRBuilderBase &builder, FixedVectorType *fieldType, unsigned bytes, bool isStore,
                MutableArrayRef<Value *> fields, MoveElements move) {
    const unsigned bits = fieldType->getScalarSizeInBits();
    const unsigned lanes = lanesOf(fieldType);
    if (8 * bytes == bits) {
        fields[0] = move(fieldType, isStore ? fields[0] : nullptr);
        return;
    }
    auto *moved = FixedVectorType::get(builder.getIntNTy(8 * bytes), lanes);
    Type *packedType = moved->getWithNewBitWidth(8 * bit_ceil(bytes));
    if (isStore && bits == 32) {
        move(moved, builder.CreateBitCast(builder.CreateShuffleVector(builder.CreateFreeze(fields[0]),
                                                                      builder.CreateFreeze(fields[1]),
                                                                      createInterleaveMask(lanes, 2)),
                                          moved));
    } else if (isStore) {
        Value *packed = Constant::getNullValue(packedType);
        for (const auto &[number, field] : enumerate(fields))
            packed = builder.CreateOr(
                builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(field), packedType), number * bits), packed);
        move(moved, packed);
    } else {
        Value *packed = builder.CreateFreeze(move(moved, nullptr));
        for (auto [number, field] : enumerate(fields))
            field = bits == 32 ? builder.CreateShuffleVector(
                                     builder.CreateBitCast(packed, VectorType::getDoubleElementsVectorType(fieldType)),
                                     createStrideMask(number, 2, lanes))
                               : builder.CreateTrunc(builder.CreateLShr(packed, number * bits), fieldType);
    }
}

void moveTransposed(IRBuilderBase &builder, FixedVectorType *fieldType, unsigned bytes, bool isStore,
                    MutableArrayRef<Value *> fields, ArrayRef<Value *> addresses) {
    // Vector v holds the runs of lanes v, v + side, v + 2 * side and so on, one in each block.
    const unsigned side = 8 * kShuffleBlockBytes / fieldType->getScalarSizeInBits();
    const unsigned moved = 8 * bytes / fieldType->getScalarSizeInBits();
    SmallVector<Value *> vectors;
    if (isStore) {
        vectors.assign(fields.begin(), fields.end());
        vectors.resize(side, PoisonValue::get(fieldType));
        vectors = transposeBlocks(builder, vectors);
        for (const auto &[lane, address] : enumerate(addresses))
            builder.CreateAlignedStore(sliceLanes(builder, vectors[lane % side], lane - lane % side, moved), address,
                                       Align(1));
        return;
    }
    for (const unsigned first : seq(side)) {
        SmallVector<Value *> blocks;
        for (unsigned lane = first; lane < addresses.size(); lane += side) {
            Value *run = builder.CreateAlignedLoad(FixedVectorType::get(fieldType->getElementType(), moved),
                                                   addresses[lane], Align(1));
            blocks.push_back(builder.CreateShuffleVector(run, createSequentialMask(0, moved, side - moved)));
        }
        vectors.push_back(joinLanes(builder, blocks));
    }
    for (auto [field, vector] : zip(fields, transposeBlocks(builder, vectors)))
        field = builder.CreateFreeze(vector);
}

} // namespace weft::lower
