// Turns a gather from a small table into permutations of the registers that hold it.
//
//   gather(table + 4*k)          permute(load table, k)
//
// The table is a variable of known size, which can be read whole; or it is the range of the index, which can be read
// whole when it lies in one page and a lane is on, and otherwise keeps its gather. A permutation takes any index, so
// lanes that are off do no harm.
#include "opt/memory/access.h"
#include "opt/memory/indexing.h"
#include "opt/memory/passes.h"
#include "opt/memory/permutes.h"
#include "opt/memory/remark.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(TableInRegisters, Remark, "gather from a table of {0} entries became register permutations", unsigned);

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

/// Narrow entries can also be looked up several to a 32-bit word, and then shifted out of it.
enum class Method : std::uint8_t { Direct, ByWords };

std::optional<Method> chooseMethod(const Access &access, unsigned entries, const PassContext &context) {
    constexpr unsigned kCostOfShifting = 5;
    const unsigned limit = 2 * access.lanes();
    const unsigned bytes = access.elementBytes();
    const unsigned direct = permuteCost(bytes, entries, access.lanes(), context).value_or(limit);
    const unsigned byWords =
        bytes < 4 && context.target.has("avx2")
            ? permuteCost(4, divideCeil(entries * bytes, 4), access.lanes(), context).value_or(limit) + kCostOfShifting
            : limit;
    if (std::min(direct, byWords) >= limit)
        return std::nullopt;
    return direct <= byWords ? Method::Direct : Method::ByWords;
}

Value *pickByWords(IRBuilderBase &builder, Value *entries, Value *index) {
    const unsigned bits = entries->getType()->getScalarSizeInBits();
    const unsigned inWord = 32 / bits;
    const unsigned count = lanesOf(entries);
    SmallVector<int> padding;
    for (const unsigned entry : seq<unsigned>(alignTo(count, inWord)))
        padding.push_back(std::min(entry, count - 1));
    Value *words = builder.CreateBitCast(builder.CreateShuffleVector(builder.CreateFreeze(entries), padding),
                                         FixedVectorType::get(builder.getInt32Ty(), padding.size() / inWord));
    index = builder.CreateFreeze(builder.CreateTrunc(index, index->getType()->getWithNewBitWidth(32)));
    Value *word = emitPermute(builder, words, builder.CreateLShr(index, Log2_32(inWord)));
    Value *shifted = builder.CreateLShr(word, builder.CreateShl(builder.CreateAnd(index, inWord - 1), Log2_32(bits)));
    return builder.CreateTrunc(shifted, index->getType()->getWithNewBitWidth(bits));
}

Value *emitLookup(IRBuilderBase &builder, const Access &access, const Table &table, Value *index, Method method) {
    index = builder.CreateAdd(index, ConstantInt::getSigned(index->getType(), table.bias, /*ImplicitTrunc=*/true));
    const unsigned step = table.stride / access.elementBytes();
    auto *wholeType = FixedVectorType::get(access.machineType()->getElementType(), (table.entries - 1) * step + 1);
    // Volatile, so that LLVM concludes nothing from a load that may reach past its object.
    Value *whole = builder.CreateAlignedLoad(wholeType, table.first, Align(1), /*isVolatile=*/!table.isReadable);
    // LLVM 22's back end for AVX never finishes if it sees half of a volatile load being broadcast.
    if (!table.isReadable)
        whole = builder.CreateFreeze(whole);
    Value *entries = builder.CreateShuffleVector(whole, createStrideMask(0, step, table.entries));
    return builder.CreateBitOrPointerCast(method == Method::Direct ? emitPermute(builder, entries, index)
                                                                   : pickByWords(builder, entries, index),
                                          access.type());
}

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
            const Indexing indexing = emitIndexing(builder, access.address(), ranges, /*machineScale=*/false);
            leftovers.append({indexing.base, indexing.index});
            const std::optional<Table> table = findTable(builder, access, indexing, ranges);
            if (table)
                leftovers.push_back(table->first);
            const std::optional<Method> method = table ? chooseMethod(access, table->entries, context) : std::nullopt;
            if (!method || (!table->isReadable && context.settings.sanitizeAddress))
                continue;
            remark(context, *access.call, TableInRegisters, table->entries);
            changed = true;
            PHINode *merged = table->isReadable ? nullptr : guardTable(builder, access, *table);
            Value *found = emitLookup(builder, access, *table, indexing.index, *method);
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
