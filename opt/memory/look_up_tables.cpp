// Turns a gather from a small table into permutations of the registers that hold it.
//
//   gather(table + 4*k)          vpermd(load table, k)
//
// The table is a variable of known size, which can be read whole; or it is the range of the index, which can be read
// whole when it lies in one page and a lane is on, and otherwise keeps its gather. A permutation takes any index, so
// lanes that are off do no harm.
#include "opt/memory/access.h"
#include "opt/memory/indexing.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(TableInRegisters, Remark, "gather from a table of {0} entries became register permutations", unsigned);

/// An instruction that picks elements of `bits` bits from `entries` of them. Where `entries` is less than `lanes`, each
/// 16 bytes of the register need their own copy of the table.
struct Permutation {
    StringLiteral feature;
    unsigned bits;
    unsigned lanes;
    unsigned entries;
    Intrinsic::ID intrinsic;
};

constexpr Permutation kPermutations[] = {
    {"ssse3", 8, 16, 16, Intrinsic::x86_ssse3_pshuf_b_128},
    {"avx2", 8, 32, 16, Intrinsic::x86_avx2_pshuf_b},
    {"avx512bw", 8, 64, 16, Intrinsic::x86_avx512_pshuf_b_512},
    {"avx512vbmi", 8, 64, 128, Intrinsic::x86_avx512_vpermi2var_qi_512},
    {"avx512bw", 16, 32, 64, Intrinsic::x86_avx512_vpermi2var_hi_512},
    {"avx2", 32, 8, 8, Intrinsic::x86_avx2_permd},
    {"avx512vl", 32, 8, 16, Intrinsic::x86_avx512_vpermi2var_d_256},
    {"avx512f", 32, 16, 16, Intrinsic::x86_avx512_permvar_si_512},
    {"avx512f", 32, 16, 32, Intrinsic::x86_avx512_vpermi2var_d_512},
};

constexpr unsigned kMaxParts = 8;
constexpr std::int64_t kMaxTableBytes = 1024;

/// Entry i is at `first + i * stride`, and lane l wants entry `index[l] + bias`.
struct Table {
    Value *first;
    std::int64_t stride;
    unsigned entries;
    std::int64_t bias;
    bool isReadable;
};

std::optional<Table> findTable(IRBuilderBase &builder, const Access &access, const Indexing &indexing, Ranges &ranges) {
    if (indexing.scale % access.elementBytes() != 0 || indexing.scale > kMaxTableBytes)
        return std::nullopt;
    const ConstantRange range = ranges.of(indexing.index).sextOrTrunc(64);
    std::int64_t lowest = range.getSignedMin().getSExtValue();
    std::int64_t highest = range.getSignedMax().getSExtValue();

    APInt offset(64, 0);
    const Value *object = indexing.base->stripAndAccumulateConstantOffsets(access.call->getDataLayout(), offset, true);
    const std::optional<std::uint64_t> size = variableBytes(object);
    if (size) {
        const std::int64_t room = *size - access.elementBytes() - offset.getSExtValue();
        lowest = std::max(lowest, divideCeilSigned(-offset.getSExtValue(), indexing.scale));
        highest = std::min(highest, divideFloorSigned(room, indexing.scale));
    }
    if (!isInt<33>(lowest) || !isInt<33>(highest) || highest < lowest ||
        (highest - lowest + 1) * indexing.scale > kMaxTableBytes)
        return std::nullopt;
    return Table{offsetBy(builder, indexing.base, lowest * indexing.scale), indexing.scale,
                 static_cast<unsigned>(highest - lowest + 1), -lowest, size.has_value()};
}

/// Elements wider than the permutation's are looked up a slice at a time, and narrower ones several to an entry.
const Permutation *choosePermutation(const Access &access, unsigned entries, const Target &target) {
    const unsigned bits = 8 * access.elementBytes();
    const Permutation *best = nullptr;
    unsigned leastCost = 2 * access.lanes();
    for (const Permutation &permutation : kPermutations) {
        const unsigned slices = divideCeil(bits, permutation.bits);
        const unsigned parts =
            divideCeil(entries * std::min(bits, permutation.bits), permutation.entries * permutation.bits);
        const unsigned registers = divideCeil(access.lanes(), permutation.lanes);
        const unsigned conversions =
            (permutation.bits == 32 ? 0 : 2) + (bits < permutation.bits ? 4 : 2 * (slices - 1));
        const unsigned cost = registers * (slices * (2 * parts - 1) + conversions);
        if (target.has(permutation.feature) && permutation.lanes * permutation.bits <= target.vectorBits() &&
            (bits >= permutation.bits || permutation.bits == 32) && parts * slices <= kMaxParts && cost < leastCost) {
            best = &permutation;
            leastCost = cost;
        }
    }
    return best;
}

class Lookup {
public:
    Lookup(IRBuilderBase &builder, const Permutation &permutation) : builder(builder), permutation(permutation) {}

    Value *emit(const Access &access, const Table &table, Value *index) {
        const unsigned bits = 8 * access.elementBytes();
        Type *resultType = FixedVectorType::get(builder.getIntNTy(bits), access.lanes());
        index = builder.CreateAdd(index, ConstantInt::getSigned(index->getType(), table.bias, /*ImplicitTrunc=*/true));
        index = builder.CreateFreeze(builder.CreateTrunc(index, resultType->getWithNewBitWidth(permutation.bits)));

        const unsigned unitBytes = std::min(bits, permutation.bits) / 8;
        const unsigned step = table.stride / unitBytes;
        const unsigned slices = access.elementBytes() / unitBytes;
        auto *wholeType = FixedVectorType::get(builder.getIntNTy(8 * unitBytes), (table.entries - 1) * step + slices);
        Value *whole = builder.CreateAlignedLoad(wholeType, table.first, Align(1), /*isVolatile=*/!table.isReadable);
        Value *result = nullptr;
        for (const unsigned slice : seq(slices)) {
            Value *entries = builder.CreateShuffleVector(whole, createStrideMask(slice, step, table.entries));
            Value *found = bits < permutation.bits ? pickPacked(entries, index) : pick(entries, index);
            found = builder.CreateZExtOrTrunc(found, resultType);
            result = result ? builder.CreateOr(result, builder.CreateShl(found, slice * permutation.bits)) : found;
        }
        return builder.CreateBitOrPointerCast(result, access.type());
    }

private:
    /// `count` elements of `vector` from `first`, repeated to fill `lanes` lanes, with zeros past its end.
    Value *part(Value *vector, unsigned first, unsigned count, unsigned lanes) {
        SmallVector<int> mask;
        for (const unsigned lane : seq(lanes))
            mask.push_back(std::min(first + lane % count, lanesOf(vector)));
        return builder.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), mask);
    }

    Value *pickPacked(Value *entries, Value *index) {
        const unsigned bits = entries->getType()->getScalarSizeInBits();
        const unsigned inWord = permutation.bits / bits;
        const unsigned padded = alignTo(lanesOf(entries), inWord);
        Value *words =
            builder.CreateBitCast(part(entries, 0, padded, padded),
                                  FixedVectorType::get(builder.getIntNTy(permutation.bits), padded / inWord));
        Value *word = pick(words, builder.CreateLShr(index, Log2_32(inWord)));
        return builder.CreateLShr(word, builder.CreateShl(builder.CreateAnd(index, inWord - 1), Log2_32(bits)));
    }

    Value *pick(Value *entries, Value *index) {
        SmallVector<Value *> registers;
        for (unsigned first = 0; first < lanesOf(index); first += permutation.lanes)
            registers.push_back(pickRegister(entries, part(index, first, permutation.lanes, permutation.lanes), 0,
                                             bit_ceil(lanesOf(entries))));
        Value *all = registers.size() == 1 ? registers.front() : concatenateVectors(builder, registers);
        return part(all, 0, lanesOf(index), lanesOf(index));
    }

    /// Picks among `count` entries from `first`, by halves.
    Value *pickRegister(Value *entries, Value *index, unsigned first, unsigned count) {
        if (count <= permutation.entries)
            return permute(entries, index, first);
        const unsigned half = count / 2;
        Value *low = pickRegister(entries, index, first, half);
        if (first + half >= lanesOf(entries))
            return low;
        Value *isHigh = builder.CreateICmpUGE(index, ConstantInt::get(index->getType(), first + half));
        return builder.CreateSelect(isHigh, pickRegister(entries, index, first + half, half), low);
    }

    Value *permute(Value *entries, Value *index, unsigned first) {
        const unsigned lanes = permutation.lanes;
        Value *low = part(entries, first, std::min(lanes, permutation.entries), lanes);
        if (permutation.entries > lanes)
            return builder.CreateIntrinsic(permutation.intrinsic,
                                           {low, index, part(entries, first + lanes, lanes, lanes)});
        // A byte shuffle gives zero for an index with its top bit set.
        if (permutation.bits == 8 && first >= 128)
            index = builder.CreateAnd(index, 15);
        return builder.CreateIntrinsic(permutation.intrinsic, {low, index});
    }

    IRBuilderBase &builder;
    const Permutation &permutation;
};

/// Splits the code at `access`, which moves to a rare path, and leaves the builder on the path that may read `table`.
PHINode *guardTable(IRBuilderBase &builder, const Access &access, const Table &table) {
    Value *isReadable = builder.CreateLogicalAnd(
        builder.CreateIsNotNull(maskBits(builder, access.mask())),
        isWithinPage(builder, table.first, (table.entries - 1) * table.stride + access.elementBytes()));
    Instruction *fastEnd = nullptr;
    Instruction *slowEnd = nullptr;
    SplitBlockAndInsertIfThenElse(isReadable, access.call, &fastEnd, &slowEnd,
                                  MDBuilder(builder.getContext()).createLikelyBranchWeights());
    PHINode *result = PHINode::Create(access.type(), 2, "", access.call->getIterator());
    access.call->replaceAllUsesWith(result);
    access.call->moveBefore(slowEnd->getIterator());
    access.markRare();
    result->addIncoming(access.call, slowEnd->getParent());
    builder.SetInsertPoint(fastEnd);
    return result;
}

} // namespace

bool lookUpTables(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    SmallVector<WeakTrackingVH> leftovers;
    bool changed = false;
    {
        Replacements replacements;
        Ranges ranges;
        for (const Access &access : indexedAccessesOf(function)) {
            if (access.isStore() || access.isRare())
                continue;
            IRBuilder<> builder(access.call);
            const Indexing indexing = emitIndexing(builder, access.address(), ranges, {});
            leftovers.append({indexing.base, indexing.index});
            const std::optional<Table> table = findTable(builder, access, indexing, ranges);
            if (table)
                leftovers.push_back(table->first);
            const Permutation *permutation =
                table ? choosePermutation(access, table->entries, context.target) : nullptr;
            if (!permutation || (!table->isReadable && context.settings.sanitizeAddress))
                continue;
            remark(context, *access.call, TableInRegisters, table->entries);
            changed = true;
            PHINode *merged = table->isReadable ? nullptr : guardTable(builder, access, *table);
            Value *found = Lookup(builder, *permutation).emit(access, *table, indexing.index);
            if (merged)
                merged->addIncoming(found, builder.GetInsertBlock());
            else
                replacements.replace(access, found);
        }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return changed;
}

} // namespace weft
