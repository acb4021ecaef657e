// Permutes by indices that are known only at run time.
//
// An instruction picks from a table of a fixed size. A longer source is cut into such tables, each is permuted, and the
// upper bits of the index select among the results. An instruction for narrower lanes serves too, on spread indices.
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/lower/x86/encodings.h"
#include "target/x86/permutations.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;
using weft::x86::Permuter;

Value *asLanesOf(IRBuilderBase &builder, Value *vector, unsigned bits) {
    const unsigned lanes = lanesOf(vector) * vector->getType()->getScalarSizeInBits() / bits;
    return builder.CreateBitCast(vector, FixedVectorType::get(builder.getIntNTy(bits), lanes));
}

/// Turns the index of a lane into the indices of its parts, each of `partBits`.
Value *spreadIndices(IRBuilderBase &builder, Value *indices, unsigned partBits) {
    const unsigned parts = indices->getType()->getScalarSizeInBits() / partBits;
    if (parts == 1)
        return indices;
    SmallVector<int, 64> lowestPart;
    SmallVector<Constant *, 64> offsets;
    for (unsigned part = 0; part < lanesOf(indices) * parts; ++part) {
        lowestPart.push_back(part - part % parts);
        offsets.push_back(builder.getIntN(partBits, part % parts));
    }
    Value *first = asLanesOf(builder, builder.CreateShl(indices, Log2_32(parts)), partBits);
    return builder.CreateOr(builder.CreateShuffleVector(first, lowestPart), ConstantVector::get(offsets));
}

Value *permuteWith(IRBuilderBase &builder, const Permuter &permuter, Value *source, Value *indices, Type *resultType) {
    const unsigned laneBits = source->getType()->getScalarSizeInBits();
    const unsigned tableLanes = std::min(permuter.tableBits / laneBits, lanesOf(source));
    const unsigned registerLanes = permuter.registerBits / permuter.laneBits;
    indices = builder.CreateZExtOrTrunc(indices, indices->getType()->getWithNewBitWidth(laneBits));
    // An instruction reads only the bits of an index that its table needs, but PSHUFB reads the sign too.
    const bool wrapsItself =
        permuter.laneBits == laneBits && laneBits > 8 && tableLanes * laneBits == permuter.tableBits;
    Value *withinTable =
        wrapsItself ? indices : spreadIndices(builder, builder.CreateAnd(indices, tableLanes - 1), permuter.laneBits);

    SmallVector<Value *> candidates;
    for (unsigned first = 0; first < lanesOf(source); first += tableLanes) {
        Value *table = asLanesOf(builder, sliceLanes(builder, source, first, tableLanes), permuter.laneBits);
        Value *picked = mapRegisters(builder, withinTable, registerLanes, [&](ArrayRef<Value *> piece) {
            SmallVector<Value *, 3> operands = {sliceLanes(builder, table, 0, registerLanes), piece.front()};
            if (permuter.tableBits > permuter.registerBits)
                operands.push_back(sliceLanes(builder, table, registerLanes, registerLanes));
            return callInstruction(builder, permuter.intrinsic, operands);
        });
        candidates.push_back(builder.CreateBitCast(picked, resultType));
    }
    for (unsigned bit = tableLanes; candidates.size() > 1; bit *= 2) {
        Value *takesUpper = builder.CreateIsNotNull(builder.CreateAnd(indices, bit));
        for (unsigned pair = 0; pair < candidates.size() / 2; ++pair)
            candidates[pair] = builder.CreateSelect(takesUpper, candidates[2 * pair + 1], candidates[2 * pair]);
        candidates.truncate(candidates.size() / 2);
    }
    return candidates.front();
}

Value *permuteByConstant(IRBuilderBase &builder, Value *source, const Constant &indices) {
    SmallVector<int, 64> picks;
    for (unsigned lane = 0; lane < lanesOf(&indices); ++lane) {
        const auto *index = dyn_cast_or_null<ConstantInt>(indices.getAggregateElement(lane));
        picks.push_back(index ? index->getZExtValue() % lanesOf(source) : 0);
    }
    return builder.CreateShuffleVector(source, picks);
}

/// For each `extractelement` at an unknown index, the back end would store the whole source again.
Value *permuteThroughMemory(IRBuilderBase &builder, Value *source, Value *indices, Type *resultType) {
    Type *element = resultType->getScalarType();
    Value *table = ir::ScratchMemory().spill(builder, source);
    // The lanes that are off may hold poison, which must not become an address.
    indices = builder.CreateAnd(builder.CreateFreeze(indices), lanesOf(source) - 1);
    Value *result = PoisonValue::get(resultType);
    for (unsigned lane = 0; lane < lanesOf(indices); ++lane) {
        Value *index = builder.CreateZExt(builder.CreateExtractElement(indices, lane), builder.getInt64Ty());
        Value *picked = builder.CreateLoad(element, builder.CreateInBoundsGEP(element, table, index));
        result = builder.CreateInsertElement(result, picked, lane);
    }
    return result;
}

} // namespace

Value *createPermute(IRBuilderBase &builder, const Target &target, Value *source, Value *indices) {
    if (const auto *constant = dyn_cast<Constant>(indices))
        return permuteByConstant(builder, source, *constant);
    Type *resultType = FixedVectorType::get(source->getType()->getScalarType(), lanesOf(indices));
    const Permuter *permuter =
        weft::x86::choosePermuter(target, source->getType()->getScalarSizeInBits(), lanesOf(source), lanesOf(indices));
    return permuter ? permuteWith(builder, *permuter, source, indices, resultType)
                    : permuteThroughMemory(builder, source, indices, resultType);
}

} // namespace weft::lower::x86
