// lower-consecutive: replaces masked loads and stores by code for the target. Where it has the instruction, that is an
// `llvm.masked.*` call. Where it has not, LLVM would branch on every lane, so the lanes are handled here:
//
//   load    one plain load if it stays in a page that one of the lanes reads, otherwise a loop
//   store   one plain store if all lanes are on, otherwise a scatter; in the tail of a `foreach`, two plain stores
//
// Where the instruction that stores is slow, it is skipped if its mask is likely to be empty now and then.
#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/lane_loop.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::lower {

using namespace llvm;

namespace {

/// A budget for size: up to this many lanes, the scalar stores are written out and not looped over.
constexpr unsigned kUnrolledLanes = 4;
/// Up to this many runs of elements are loaded one by one, which needs no test.
constexpr unsigned kMostRuns = 2;

/// Copies the elements of the lanes that are on.
void copyLanes(IRBuilderBase &builder, const Access &access, Value *to, Value *from) {
    Type *element = builder.getIntNTy(8 * access.elementBytes());
    emitLaneLoop(builder, access.mask(), nullptr, [&](Value *lane) {
        builder.CreateAlignedStore(builder.CreateAlignedLoad(element, builder.CreateGEP(element, from, lane), Align(1)),
                                   builder.CreateGEP(element, to, lane), Align(1));
        return nullptr;
    });
}

Value *loadWithinPage(IRBuilderBase &builder, const Access &access, bool isAnyOn, ScratchMemory &scratch) {
    FixedVectorType *type = access.machineType();
    const unsigned bytes = access.lanes() * access.elementBytes();
    Value *first = builder.CreateFreeze(access.address());
    if (!isAnyOn)
        first =
            selectWithoutBranch(builder, createAnyTest(builder, access.mask()), first, scratch.slot(builder, bytes));
    Value *source = emitUnless(builder, isWithinPage(builder, first, bytes), first, [&] {
                        Value *copy = scratch.slot(builder, bytes);
                        copyLanes(builder, access, copy, first);
                        return SmallVector<Value *, 2>{copy};
                    }).front();
    // Volatile, so that LLVM concludes nothing from a load that reaches past its object.
    Value *loaded = builder.CreateFreeze(builder.CreateAlignedLoad(type, source, Align(1), /*isVolatile=*/true));
    // What lies beside the array may be denormal when read as floating point.
    return type->isFPOrFPVectorTy() ? builder.CreateSelect(access.mask(), loaded, Constant::getNullValue(type))
                                    : loaded;
}

/// Stores the first `length` elements: whole registers, and then two runs of a power of two, which may overlap. Those
/// are read back from a copy, each from within one register, since a load across two stores would wait for both.
void storePrefix(IRBuilderBase &builder, const Access &access, Value *length, Value *stored, ScratchMemory &scratch,
                 const Target &target) {
    Type *element = stored->getType()->getScalarType();
    const unsigned lanes = std::min(access.lanes(), target.integerVectorBits() / (8 * access.elementBytes()));
    Value *from = scratch.spill(builder, stored);
    Value *to = access.address();
    length = builder.CreateZExt(length, builder.getInt64Ty());
    if (computeConstantRange(length, /*ForSigned=*/false).getUnsignedMax().ugt(access.lanes()))
        length = builder.CreateBinaryIntrinsic(Intrinsic::umin, length, builder.getInt64(access.lanes()));
    if (lanes < access.lanes()) {
        for (unsigned first = 0; first + lanes < access.lanes(); first += lanes) {
            Value *isWhole = builder.CreateICmpUGT(length, builder.getInt64(first + lanes));
            builder.SetInsertPoint(SplitBlockAndInsertIfThen(isWhole, access.call, /*Unreachable=*/false));
            builder.CreateAlignedStore(sliceLanes(builder, stored, first, lanes),
                                       builder.CreateConstGEP1_32(element, to, first), Align(1));
            builder.SetInsertPoint(access.call);
        }
        Value *done = builder.CreateAnd(builder.CreateSub(length, builder.getInt64(1)), -std::uint64_t{lanes});
        from = builder.CreateGEP(element, from, done);
        to = builder.CreateGEP(element, to, done);
        length = builder.CreateSub(length, done);
    }
    const auto copyRun = [&](Value *first, unsigned run) {
        builder.CreateMemCpyInline(builder.CreateGEP(element, to, first), {}, builder.CreateGEP(element, from, first),
                                   {}, builder.getInt32(run * access.elementBytes()));
    };
    for (unsigned run = lanes / 2; run > 1; run /= 2) {
        Instruction *longEnd = nullptr;
        Instruction *shortEnd = nullptr;
        SplitBlockAndInsertIfThenElse(builder.CreateICmpUGE(length, builder.getInt64(run)), builder.GetInsertPoint(),
                                      &longEnd, &shortEnd);
        builder.SetInsertPoint(longEnd);
        copyRun(builder.getInt64(0), run);
        copyRun(builder.CreateSub(length, builder.getInt64(run)), run);
        builder.SetInsertPoint(shortEnd);
    }
    copyRun(builder.getInt64(0), 1);
    if (lanes == 2)
        copyRun(builder.CreateSub(length, builder.getInt64(1)), 1);
}

void storeByLanes(IRBuilderBase &builder, const Access &access, Value *stored, ScratchMemory &scratch) {
    Instruction *wholeEnd = nullptr;
    Instruction *partEnd = nullptr;
    SplitBlockAndInsertIfThenElse(createAllTest(builder, access.mask()), access.call, &wholeEnd, &partEnd,
                                  likelyWeights(builder.getContext()));
    builder.SetInsertPoint(wholeEnd);
    builder.CreateAlignedStore(stored, access.address(), Align(1));
    builder.SetInsertPoint(partEnd);
    if (access.lanes() > kUnrolledLanes)
        return copyLanes(builder, access, access.address(), scratch.spill(builder, stored));
    Value *lanes = builder.CreateStepVector(stored->getType()->getWithNewType(builder.getInt32Ty()));
    callBuiltin(
        builder, Builtin::Scatter, builder.getVoidTy(),
        {builder.CreateGEP(stored->getType()->getScalarType(), access.address(), lanes), stored, access.mask()});
}

/// Whether the mask is a constant for which LLVM's moves of single elements are the best there is.
bool isCheapByElements(const Access &access) {
    const auto *mask = dyn_cast<Constant>(access.mask());
    if (!mask || access.isStore())
        return mask != nullptr;
    unsigned runs = 0;
    const auto isOn = [&](unsigned lane) {
        return mask->getAggregateElement(lane) == ConstantInt::getTrue(mask->getContext());
    };
    for (const unsigned lane : seq(access.lanes()))
        runs += isOn(lane) && (lane == 0 || !isOn(lane - 1));
    return runs <= kMostRuns;
}

/// What the analyses say of an access before any block is split.
struct Facts {
    bool isAnyOn;
    /// Whether it is a tail whose length is the same in each iteration of a loop, so that branches on it are predicted.
    /// One that stays in its place is not: the next iteration's load would wait for its pieces.
    bool isSteady;
};

Facts factsOf(const Access &access, const KnownMasks &known, const LoopInfo &loops) {
    const Loop *loop = loops.getLoopFor(access.call->getParent());
    Value *length = prefixLength(access.mask());
    return {length || known.factsOf(access.mask(), *access.call).anyOn(),
            loop && length && loop->isLoopInvariant(length) && !loop->isLoopInvariant(access.address())};
}

/// Emits the code for `access` before it, and returns the value that it loads.
Value *lower(const Access &access, Facts facts, ScratchMemory &scratch, const PassContext &context) {
    IRBuilder<> builder(access.call);
    FixedVectorType *type = access.machineType();
    const Align alignment(access.elementBytes());
    if (access.isAllOn())
        return emitConsecutive(builder, access, access.address(), alignment);
    const bool hasInstruction = access.elementBytes() >= context.target.capabilities().maskedElement ||
                                isCheapByElements(access) || context.settings.sanitizeAddress;
    if (!access.isStore())
        return builder.CreateBitOrPointerCast(hasInstruction ? builder.CreateMaskedLoad(type, access.address(),
                                                                                        alignment, access.mask(),
                                                                                        Constant::getNullValue(type))
                                                             : loadWithinPage(builder, access, facts.isAnyOn, scratch),
                                              access.type());
    Value *stored = builder.CreateBitOrPointerCast(access.stored(), type);
    const Costs costs(context);
    Value *length =
        context.settings.optLevel >= 2 && !context.settings.sanitizeAddress ? prefixLength(access.mask()) : nullptr;
    const double cost = costs.ofMasked(/*isStore=*/true, access.elementBytes());
    if (length &&
        (!hasInstruction || cost > (facts.isSteady ? 3 * costs.model.biasedBranch : 2 * costs.model.branch))) {
        storePrefix(builder, access, length, stored, scratch, context.target);
    } else if (hasInstruction) {
        if (access.isOftenEmpty() && cost > costs.model.branch && !length && !isa<Constant>(access.mask()))
            builder.SetInsertPoint(
                SplitBlockAndInsertIfThen(createAnyTest(builder, access.mask()), access.call, /*Unreachable=*/false));
        builder.CreateMaskedStore(stored, access.address(), alignment, access.mask());
    } else {
        storeByLanes(builder, access, stored, scratch);
    }
    return nullptr;
}

} // namespace

bool lowerConsecutive(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const bool pruned = EliminateUnreachableBlocks(function);
    if (pruned)
        analyses.invalidate(function, PreservedAnalyses::none());
    const SmallVector<Access> accesses = accessesOf(function);
    const auto known = map_to_vector(accesses, [&](const Access &access) {
        return factsOf(access, get<KnownMasks>(function, analyses), analyses.getResult<LoopAnalysis>(function));
    });
    Replacements replacements;
    ScratchMemory scratch;
    // Last first: splitting a block then moves only the instructions up to the previous split.
    for (const auto &[access, facts] : reverse(zip(accesses, known)))
        if (!access.isIndexed())
            replacements.replace(access, lower(access, facts, scratch, context));
    return pruned || replacements.any();
}

} // namespace weft::lower
