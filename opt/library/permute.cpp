// Permutes by indices that are known only at run time.
//
// An instruction picks from a table of a fixed size. A longer source is cut into such tables, each is permuted, and the
// upper bits of the index select among the results. An instruction for narrower lanes serves too, on spread indices.
#include "opt/library/expansion.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {
namespace {

using namespace llvm;
using enum Intrinsic::X86Intrinsics;

struct Permuter {
    unsigned laneBits;
    unsigned registerBits;
    /// Less than a register if the instruction works within 128-bit blocks, and more if it reads two registers.
    unsigned tableBits;
    StringLiteral feature;
    Intrinsic::ID intrinsic;
};

/// Of equally cheap rows, the first is taken.
constexpr Permuter kPermuters[] = {
    {8, 128, 128, "ssse3", x86_ssse3_pshuf_b_128},
    {8, 256, 128, "avx2", x86_avx2_pshuf_b},
    {8, 512, 128, "avx512bw", x86_avx512_pshuf_b_512},
    {8, 256, 256, "avx512vbmi", x86_avx512_permvar_qi_256},
    {8, 512, 512, "avx512vbmi", x86_avx512_permvar_qi_512},
    {8, 512, 1024, "avx512vbmi", x86_avx512_vpermi2var_qi_512},
    {16, 128, 128, "avx512bw", x86_avx512_permvar_hi_128},
    {16, 256, 256, "avx512bw", x86_avx512_permvar_hi_256},
    {16, 512, 512, "avx512bw", x86_avx512_permvar_hi_512},
    {16, 128, 256, "avx512bw", x86_avx512_vpermi2var_hi_128},
    {16, 256, 512, "avx512bw", x86_avx512_vpermi2var_hi_256},
    {16, 512, 1024, "avx512bw", x86_avx512_vpermi2var_hi_512},
    {32, 128, 128, "avx", x86_avx_vpermilvar_ps},
    {32, 256, 128, "avx", x86_avx_vpermilvar_ps_256},
    {32, 256, 256, "avx2", x86_avx2_permd},
    {32, 512, 512, "avx512f", x86_avx512_permvar_si_512},
    {32, 128, 256, "avx512f", x86_avx512_vpermi2var_d_128},
    {32, 256, 512, "avx512f", x86_avx512_vpermi2var_d_256},
    {32, 512, 1024, "avx512f", x86_avx512_vpermi2var_d_512},
    {64, 256, 256, "avx512f", x86_avx512_permvar_di_256},
    {64, 512, 512, "avx512f", x86_avx512_permvar_di_512},
    {64, 256, 512, "avx512f", x86_avx512_vpermi2var_q_256},
    {64, 512, 1024, "avx512f", x86_avx512_vpermi2var_q_512},
};

/// The cheapest instruction, or null if going through memory a lane at a time is cheaper.
const Permuter *choosePermuter(const Target &target, unsigned laneBits, unsigned sourceLanes, unsigned resultLanes) {
    constexpr unsigned kCostOfLaneThroughMemory = 3;
    constexpr unsigned kCostOfSpreading = 2;
    const Permuter *best = nullptr;
    unsigned lowestCost = kCostOfLaneThroughMemory * resultLanes;
    for (const Permuter &row : kPermuters) {
        if (row.laneBits > laneBits || row.registerBits > target.vectorBits() || !target.has(row.feature))
            continue;
        const unsigned tables = divideCeil(sourceLanes * laneBits, row.tableBits);
        const unsigned cost = divideCeil(resultLanes * laneBits, row.registerBits) *
                              (2 * tables - 1 + (row.laneBits < laneBits ? kCostOfSpreading : 0));
        if (cost < lowestCost) {
            lowestCost = cost;
            best = &row;
        }
    }
    return best;
}

Value *asLanesOf(IRBuilderBase &builder, Value *vector, unsigned bits) {
    const unsigned lanes = laneCount(vector) * vector->getType()->getScalarSizeInBits() / bits;
    return builder.CreateBitCast(vector, FixedVectorType::get(builder.getIntNTy(bits), lanes));
}

/// Turns the index of a lane into the indices of its parts, each of `partBits`.
Value *spreadIndices(IRBuilderBase &builder, Value *indices, unsigned partBits) {
    const unsigned parts = indices->getType()->getScalarSizeInBits() / partBits;
    if (parts == 1)
        return indices;
    SmallVector<int, 64> lowestPart;
    SmallVector<Constant *, 64> offsets;
    for (unsigned part = 0; part < laneCount(indices) * parts; ++part) {
        lowestPart.push_back(part - part % parts);
        offsets.push_back(builder.getIntN(partBits, part % parts));
    }
    Value *first = asLanesOf(builder, builder.CreateShl(indices, Log2_32(parts)), partBits);
    return builder.CreateOr(builder.CreateShuffleVector(first, lowestPart), ConstantVector::get(offsets));
}

Value *permuteWith(IRBuilderBase &builder, const Permuter &permuter, Value *source, Value *indices, Type *resultType) {
    const unsigned laneBits = source->getType()->getScalarSizeInBits();
    const unsigned tableLanes = std::min(permuter.tableBits / laneBits, laneCount(source));
    const unsigned registerLanes = permuter.registerBits / permuter.laneBits;
    indices = builder.CreateZExtOrTrunc(indices, indices->getType()->getWithNewBitWidth(laneBits));
    // An instruction reads only the bits of an index that its table needs, but PSHUFB reads the sign too.
    const bool wrapsItself =
        permuter.laneBits == laneBits && laneBits > 8 && tableLanes * laneBits == permuter.tableBits;
    Value *withinTable =
        wrapsItself ? indices : spreadIndices(builder, builder.CreateAnd(indices, tableLanes - 1), permuter.laneBits);

    SmallVector<Value *> candidates;
    for (unsigned first = 0; first < laneCount(source); first += tableLanes) {
        Value *table = asLanesOf(builder, sliceLanes(builder, source, first, tableLanes), permuter.laneBits);
        Value *picked = mapPieces(builder, withinTable, registerLanes, [&](ArrayRef<Value *> piece) {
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
    for (unsigned lane = 0; lane < laneCount(&indices); ++lane) {
        const auto *index = dyn_cast_or_null<ConstantInt>(indices.getAggregateElement(lane));
        picks.push_back(index ? index->getZExtValue() % laneCount(source) : 0);
    }
    return builder.CreateShuffleVector(source, picks);
}

Value *permuteLaneByLane(IRBuilderBase &builder, Value *source, Value *indices, Type *resultType) {
    indices = builder.CreateAnd(indices, laneCount(source) - 1);
    Value *result = PoisonValue::get(resultType);
    for (unsigned lane = 0; lane < laneCount(indices); ++lane) {
        Value *picked = builder.CreateExtractElement(source, builder.CreateExtractElement(indices, lane));
        result = builder.CreateInsertElement(result, picked, lane);
    }
    return result;
}

} // namespace

Value *createPermute(IRBuilderBase &builder, const Target &target, Value *source, Value *indices) {
    if (const auto *constant = dyn_cast<Constant>(indices))
        return permuteByConstant(builder, source, *constant);
    Type *resultType = FixedVectorType::get(source->getType()->getScalarType(), laneCount(indices));
    const Permuter *permuter =
        choosePermuter(target, source->getType()->getScalarSizeInBits(), laneCount(source), laneCount(indices));
    return permuter ? permuteWith(builder, *permuter, source, indices, resultType)
                    : permuteLaneByLane(builder, source, indices, resultType);
}

} // namespace weft
