// A gather from a small table, as permutations of the registers that hold it.
//
//   gather(table + 4*k)          permute(load table, k)
//
// The table is a variable of known size, which can be read whole; or it is the range of the index, which can be read
// whole when it lies in one page and a lane is on, and otherwise keeps its gather. The range of an array inside a
// struct is its declared length, after a test of the index. A permutation takes any index, so lanes that are off do no
// harm.
#include "opt/analysis/indexing.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access_log.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/plan.h"
#include "opt/transform/versioning.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::memory {

using namespace llvm;
using namespace llvm::PatternMatch;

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
    bool isConstant;
};

/// The step that makes the addresses of `access` vary, if it indexes an array of declared length.
GetElementPtrInst *findArrayStep(const Access &access) {
    APInt offset(64, 0);
    auto *step = dyn_cast<GetElementPtrInst>(
        access.address()->stripAndAccumulateConstantOffsets(access.call->getDataLayout(), offset, true));
    return step && step->hasMetadata(kArrayLength) && step->getPointerOperandType()->isPointerTy() ? step : nullptr;
}

std::optional<Table> findTable(IRBuilderBase &builder, const Access &access, const Indexing &indexing,
                               const ConstantRange &range) {
    if (indexing.scale % access.elementBytes() != 0 || indexing.scale > kMaxTableBytes)
        return std::nullopt;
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
    return Table{offsetBy(builder, indexing.base, lowest * indexing.scale),
                 indexing.scale,
                 static_cast<unsigned>(highest - lowest + 1),
                 -lowest,
                 size.has_value(),
                 isa<GlobalVariable>(object) && cast<GlobalVariable>(object)->isConstant()};
}

/// Narrow entries can also be looked up several to a 32-bit word, and then shifted out of it.
enum class Method : std::uint8_t { Direct, ByWords };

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

/// `isLikely` says that the index has still to be found within `range`.
std::optional<Plan> planLookup(const Access &access, const Indexing &indexing, const ConstantRange &range,
                               bool isLikely, Planning &planning) {
    IRBuilder<> builder(access.call);
    const std::optional<Table> table = findTable(builder, access, indexing, range);
    if (!table || (isLikely && table->isReadable))
        return std::nullopt;
    planning.leftovers.push_back(table->first);
    if (!table->isReadable && planning.context.settings.sanitizeAddress)
        return std::nullopt;

    const Costs &costs = planning.costs;
    const unsigned bytes = access.elementBytes();
    const auto costOf = [&](unsigned elementBytes, unsigned entries) {
        return costOfPermute(elementBytes, entries, access.lanes(), planning.context.target).value_or(HUGE_VAL);
    };
    const double direct = costOf(bytes, table->entries);
    // Five operations shift an entry out of its word.
    const double byWords =
        bytes < 4 && costs.can.shiftsLanes ? costOf(4, divideCeil(table->entries * bytes, 4)) + 5 : HUGE_VAL;
    // The entries of a constant are put side by side at compile time.
    const unsigned registerBytes = planning.context.target.vectorBits() / 8;
    const unsigned step = table->stride / bytes;
    const double packing = step == 1 || table->isConstant ? 0
                                                          : divideCeil(table->entries * bytes, registerBytes) *
                                                                (step + costs.ofShuffle(bytes, registerBytes, step));
    const Method method = direct <= byWords ? Method::Direct : Method::ByWords;

    // The index may itself be a gather, and be replaced before this runs.
    const WeakTrackingVH index(indexing.index);
    const auto lookUp = [=, &planning] {
        IRBuilder<> builder(access.call);
        planning.replacements.replace(access, emitLookup(builder, access, *table, index, method));
    };
    const auto lookUpIfReadable = [=] {
        IRBuilder<> builder(access.call);
        Value *fits = isWithinPage(builder, table->first, (table->entries - 1) * table->stride + bytes);
        if (isLikely) {
            Value *isOutside =
                builder.CreateICmpUGE(builder.CreateFreeze(index), ConstantInt::get(index->getType(), table->entries));
            fits = builder.CreateAnd(
                builder.CreateNot(createAnyTest(builder, builder.CreateAnd(access.mask(), isOutside))), fits);
        }
        versionAccesses(access, builder.CreateLogicalAnd(createAnyTest(builder, access.mask()), fits));
        lookUp();
    };
    return Plan{packing + std::min(direct, byWords) + (table->isReadable ? 0 : costs.model.biasedBranch) +
                    (isLikely ? costs.ofChoice(indexing.index->getType()) : 0),
                [=, &planning] {
                    planning.context.remark(*access.call, TableInRegisters, table->entries);
                    logAccess(access, "shuffle");
                    if (table->isReadable)
                        lookUp();
                    else
                        planning.lastSteps.emplace_back(lookUpIfReadable);
                }};
}

} // namespace

std::optional<double> costOfPermute(unsigned elementBytes, unsigned entries, unsigned lanes, const Target &target) {
    return isUIntN(8 * elementBytes, entries - 1) ? target.permutationCost(8 * elementBytes, bit_ceil(entries), lanes)
                                                  : std::nullopt;
}

Value *emitPermute(IRBuilderBase &builder, Value *entries, Value *index) {
    const unsigned count = lanesOf(entries);
    const unsigned fewest = 8 * kShuffleBlockBytes / entries->getType()->getScalarSizeInBits();
    SmallVector<int> padding;
    for (const unsigned entry : seq(std::max(bit_ceil(count), fewest)))
        padding.push_back(std::min(entry, count));
    entries = builder.CreateShuffleVector(entries, Constant::getNullValue(entries->getType()), padding);
    index = builder.CreateFreeze(builder.CreateSExtOrTrunc(index, index->getType()->getWithNewBitWidth(32)));
    return callBuiltin(builder, Builtin::Permute, index->getType()->getWithNewType(entries->getType()->getScalarType()),
                       {entries, index});
}

std::optional<Plan> planTable(const Member &member, Planning &planning) {
    const Access access = member.access;
    if (access.isStore() || access.isRare() || member.shape.hasUniformBase())
        return std::nullopt;
    IRBuilder<> builder(access.call);
    const Indexing indexing = emitIndexing(builder, access.address(), planning.shapes.ranges, /*machineScale=*/false);
    planning.leftovers.append({indexing.base, indexing.index});
    const ConstantRange range = planning.shapes.ranges.of(indexing.index).sextOrTrunc(64);
    std::optional<Plan> sure = planLookup(access, indexing, range, /*isLikely=*/false, planning);
    GetElementPtrInst *step = findArrayStep(access);
    const std::uint64_t length =
        step ? mdconst::extract<ConstantInt>(step->getMetadata(kArrayLength)->getOperand(0))->getZExtValue() : 0;
    // An array of one element, or of none, stands for one whose length is not declared.
    Value *index = nullptr;
    if (length < 2 || !match(step->getOperand(1), m_ZExtOrSExt(m_Value(index))))
        return sure;
    const DataLayout &layout = step->getDataLayout();
    APInt offset(64, 0);
    access.address()->stripAndAccumulateConstantOffsets(layout, offset, true);
    const Indexing declared{
        offsetBy(builder, step->getPointerOperand(), offset.getSExtValue()),
        builder.CreateIntCast(index, index->getType()->getWithNewBitWidth(32), isa<SExtInst>(step->getOperand(1))),
        static_cast<std::int64_t>(layout.getTypeAllocSize(step->getSourceElementType()))};
    planning.leftovers.append({declared.base, declared.index});
    std::optional<Plan> likely =
        planLookup(access, declared, ConstantRange(APInt(64, 0), APInt(64, length)), /*isLikely=*/true, planning);
    return likely && (!sure || likely->cost < sure->cost) ? likely : sure;
}

} // namespace weft::transform::memory
