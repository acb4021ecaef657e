// lower-indexed: replaces gathers and scatters by the method that `Costs::cheapest` finds.
//
// Scalar code has no mask. For a load, the lanes that are off repeat one that is on, or read the start of a variable.
// A store loops over the lanes that are on, so that a sparse mask is cheap; so does a rare load, and one with many
// lanes. But the masks of a local array, such as a stack for each lane, predict badly, so there the lanes that are off
// store to spare memory. In the tail of a `foreach`, the stores are written out and left after the last lane that is
// on.
#include "opt/analysis/cost.h"
#include "opt/analysis/indexing.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/lane_loop.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/lower/field_runs.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::lower {

using namespace llvm;

namespace {

/// Budgets for size and compile time: the most lanes that are written out under a mask, the most accesses of one field
/// in a function that are written out in place of an instruction because their addresses are scalars, and the greatest
/// distance between the copies that are made at the end of a page.
constexpr unsigned kMostMaskedLanes = 16;
constexpr unsigned kMostLoneAccesses = 12;
constexpr std::int64_t kMostCopiedScale = 128;
/// More would not stay in the general registers.
constexpr unsigned kMostKeptIndices = 8;
/// Written out, a load of no more lanes is as short as a loop over them.
constexpr unsigned kLanesOfLoop = 4;

class Lowering {
public:
    Lowering(const Access &access, ScratchMemory &scratch, const PassContext &context)
        : access(access), form(access.form()), type(access.machineType()), scratch(scratch), settings(context.settings),
          costs(context), builder(access.call) {}

    /// Chooses the method and emits the addresses, while the analyses are valid.
    void prepare(ShapeAnalysis &shapes, const KnownMasks &known, const LoopInfo &loops, unsigned &loneAccesses,
                 unsigned sharers) {
        const bool isTail = prefixLength(access.mask()) != nullptr;
        const bool hasInstruction =
            form.elementBytes >= (form.isStore ? costs.can.scatteredElement : costs.can.gatheredElement) &&
            (form.isStore ? settings.scatterInstructions : settings.gatherInstructions);
        const bool isSmall = (access.isRare() && (hasInstruction || form.isStore || form.lanes > kLanesOfLoop)) ||
                             settings.optLevel == 0 || settings.sanitizeAddress;
        const LaneShape shape = isSmall || form.isMasked ? LaneShape() : shapes.of(access.address()).shape;
        form.hasScalarAddresses = shape.isKnown() && shapes.symbols.pointerOf(shape) &&
                                  (access.hasFields() || !hasInstruction || ++loneAccesses <= kMostLoneAccesses);
        const auto indexBits = [&](bool machineScale) {
            indexing = emitIndexing(builder, access.address(), shapes.ranges, machineScale);
            leftovers.append({indexing.base, indexing.index});
            return indexing.index->getType()->getScalarSizeInBits();
        };
        form.needsWideIndices = !isSmall && hasInstruction && access.hasFields() && !form.hasScalarAddresses &&
                                indexBits(true) > indexBits(false);
        form.sharers = form.lanes <= kMostKeptIndices ? sharers : 1;
        IndexedForm priced = form;
        // The lanes that a tail has off repeat its first, which is next to no work.
        priced.isMasked &= !isTail || form.isStore;
        method = costs.cheapest(priced);
        isCompact = isSmall || (isTail && !access.hasFields() && (hasInstruction || form.isStore)) ||
                    (!method.byInstruction && form.isMasked &&
                     (form.lanes > kMostMaskedLanes ||
                      (form.isStore && !isa<Constant>(access.mask()) && !localBehind(access.address()))));
        if (isCompact)
            method = {.byInstruction = hasInstruction || settings.sanitizeAddress};
        leavesEarly = isCompact && isTail && form.isStore && !isSmall && !hasInstruction && !access.hasFields() &&
                      form.lanes <= kMostKeptIndices && settings.optLevel >= 2;
        isAnyOn = known.factsOf(access.mask(), *access.call).anyOn();
        if (form.hasScalarAddresses && !method.byInstruction)
            return stepThrough(shape, shapes.symbols);
        indexing = emitIndexing(builder, access.address(), shapes.ranges, /*machineScale=*/method.byInstruction);
        method.readsPast &= indexing.scale <= kMostCopiedScale;
        startsInVariable = !method.readsPast &&
                           isDereferenceableAndAlignedPointer(indexing.base, Align(1), APInt(64, form.spanBytes()),
                                                              access.call->getDataLayout());
        if (!isCompact && !form.isStore)
            takeOutBeforeLoop(loops.getLoopFor(access.call->getParent()));
    }

    /// Returns the value that the access loads.
    Value *emit() {
        builder.SetInsertPoint(access.call);
        fields.resize(bit_width(form.fields));
        if (form.isStore)
            forEachField([&](Value *&field, unsigned number) {
                field = builder.CreateBitOrPointerCast(
                    access.hasFields() ? builder.CreateExtractValue(access.stored(), number) : access.stored(), type);
            });
        if (method.readsPast)
            copyAtEndOfPage();
        if (leavesEarly) {
            storeFirstLanes();
        } else if (isCompact && !method.byInstruction) {
            moveByLoop();
        } else {
            if (!method.byInstruction && addresses.empty())
                takeOutAddresses();
            for (const FieldRun run : form.runs())
                moveRun(run);
        }
        if (form.isStore)
            return nullptr;
        Value *result = PoisonValue::get(access.call->getType());
        forEachField([&](Value *field, unsigned number) {
            field = builder.CreateBitOrPointerCast(field, access.type());
            result = access.hasFields() ? builder.CreateInsertValue(result, field, number) : field;
        });
        return result;
    }

    const Access access;
    /// Values that were emitted to look at the access.
    SmallVector<WeakTrackingVH, 4> leftovers;

private:
    void forEachField(function_ref<void(Value *&, unsigned number)> visit) {
        unsigned number = 0;
        for (auto [position, field] : enumerate(fields))
            if (form.fields >> position & 1)
                visit(field, number++);
    }

    void stepThrough(const LaneShape &shape, Symbols &symbols) {
        SmallVector<LaneShape> lanes;
        for (const unsigned lane : seq(form.lanes)) {
            const LaneShape own = shape.lane(lane);
            if (const LaneShape *same = find(lanes, own); same != lanes.end())
                addresses.push_back(addresses[same - lanes.begin()]);
            else if (lane > 0 && (own - lanes.back()).terms().size() <= 1)
                addresses.emplace_back(
                    builder.CreatePtrAdd(addresses.back(), symbols.emit(builder, own - lanes.back())));
            else
                addresses.emplace_back(symbols.emit(builder, own));
            lanes.push_back(own);
        }
    }

    /// Scalar loads cost much less if a loop keeps their indices, which are then taken out of their vector only once.
    void takeOutBeforeLoop(const Loop *loop) {
        BasicBlock *before = loop ? loop->getLoopPredecessor() : nullptr;
        if (!before || !loop->isLoopInvariant(indexing.index) || !loop->isLoopInvariant(access.mask()) ||
            (form.isMasked && !isAnyOn))
            return;
        IndexedForm unmasked = form;
        unmasked.hasScalarAddresses = true;
        unmasked.isMasked = false;
        const IndexedMethod cheaper = costs.cheapest(unmasked);
        if (cheaper.byInstruction)
            return;
        method = cheaper;
        builder.SetInsertPoint(before->getTerminator());
        takeOutIndices();
    }

    void takeOutIndices() {
        if (form.isMasked && !form.isStore)
            replaceLanesOff();
        indices = emitScalarIndices(builder, indexing.index);
    }

    void takeOutAddresses() {
        Value *mask = access.mask();
        if (indices.empty())
            takeOutIndices();
        for (Value *index : indices)
            addresses.push_back(emitLaneAddress(builder, indexing, index));
        if (!form.isMasked || !form.isStore)
            return;
        Value *bits = maskBits(builder, mask);
        Value *spare = scratch.forLanesOff(builder, access);
        for (auto [lane, address] : enumerate(addresses)) {
            Value *isOn = isa<Constant>(mask)
                              ? builder.CreateExtractElement(mask, lane)
                              : builder.CreateIsNotNull(builder.CreateAnd(bits, APInt::getOneBitSet(form.lanes, lane)));
            address = selectWithoutBranch(builder, isOn, address, spare);
        }
    }

    void replaceLanesOff() {
        Value *mask = access.mask();
        Value *index = builder.CreateFreeze(indexing.index);
        if (startsInVariable || !isAnyOn)
            indexing.index = index = builder.CreateSelect(mask, index, Constant::getNullValue(index->getType()));
        if (startsInVariable)
            return;
        Value *lane = builder.getInt32(0);
        if (!prefixLength(mask)) {
            Value *bits = builder.CreateOr(maskBits(builder, mask), APInt::getSignMask(form.lanes));
            lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, builder.CreateZExt(bits, builder.getInt64Ty()),
                                                 builder.getTrue());
        }
        Value *repeated = builder.CreateExtractElement(index, lane);
        if (!isAnyOn)
            indexing.base = selectWithoutBranch(builder, createAnyTest(builder, mask), indexing.base,
                                                scratch.forLanesOff(builder, access));
        indexing.index = builder.CreateSelect(mask, index, builder.CreateVectorSplat(form.lanes, repeated));
    }

    /// Runs `emitLane` on the number and the address of each lane that is on.
    void loopOverLanes(function_ref<void(Value *lane, Value *address)> emitLane) {
        Value *spilled = scratch.spill(builder, indexing.index, /*number=*/1);
        Type *indexType = indexing.index->getType()->getScalarType();
        emitLaneLoop(builder, access.mask(), nullptr, [&](Value *lane) {
            Value *index = builder.CreateAlignedLoad(indexType, builder.CreateGEP(indexType, spilled, lane), Align(1));
            emitLane(lane, emitLaneAddress(builder, indexing, index));
            return nullptr;
        });
    }

    void storeFirstLanes() {
        Value *length = prefixLength(access.mask());
        for (const unsigned lane : seq(form.lanes)) {
            if (lane > 0)
                builder.SetInsertPoint(
                    SplitBlockAndInsertIfThen(builder.CreateICmpUGT(length, ConstantInt::get(length->getType(), lane)),
                                              builder.GetInsertPoint(), /*Unreachable=*/false));
            builder.CreateAlignedStore(
                builder.CreateExtractElement(fields.front(), lane),
                emitLaneAddress(builder, indexing, builder.CreateExtractElement(indexing.index, lane)), Align(1));
        }
    }

    /// Copies the fields between memory and stack slots.
    void moveByLoop() {
        SmallVector<Value *> slots(fields.size());
        forEachField([&](Value *&field, unsigned number) {
            slots[&field - fields.data()] =
                scratch.spill(builder, form.isStore ? field : Constant::getNullValue(type), /*number=*/2 + number);
        });
        Type *bits = builder.getIntNTy(8 * form.elementBytes);
        loopOverLanes([&](Value *lane, Value *address) {
            for (const auto &[position, slot] : enumerate(slots)) {
                if (!slot)
                    continue;
                Value *ends[] = {offsetBy(builder, address, position * form.elementBytes),
                                 builder.CreateGEP(bits, slot, lane)};
                builder.CreateAlignedStore(builder.CreateAlignedLoad(bits, ends[form.isStore], Align(1)),
                                           ends[!form.isStore], Align(1));
            }
        });
        for (const auto &[field, slot] : zip(fields, slots))
            if (slot && !form.isStore)
                field = builder.CreateAlignedLoad(type, slot, Align(1));
    }

    /// If reading past the last field would leave the page in some lane, makes the lanes read copies of their fields.
    void copyAtEndOfPage() {
        const FieldRun last = form.runs().back();
        const unsigned start = last.first * form.elementBytes;
        const unsigned bytes = bytesMoved(form, last, /*readsPast=*/true);
        Type *words = type->getWithNewType(builder.getInt32Ty());
        Value *base = builder.CreatePtrToInt(offsetBy(builder, indexing.base, start), builder.getInt32Ty());
        Value *offsets =
            builder.CreateMul(builder.CreateTrunc(indexing.index, words), ConstantInt::get(words, indexing.scale));
        Value *fits = isWithinPage(
            builder, builder.CreateFreeze(builder.CreateAdd(offsets, builder.CreateVectorSplat(form.lanes, base))),
            bytes);
        Value *isSafe =
            builder.CreateIsNull(maskBits(builder, builder.CreateAnd(builder.CreateNot(fits), access.mask())));
        const auto results = emitUnless(builder, isSafe, {indexing.base, indexing.index}, [&] {
            const unsigned stride = alignTo(start + bytes, indexing.scale);
            Value *copies = scratch.slot(builder, form.lanes * stride);
            loopOverLanes([&](Value *lane, Value *address) {
                builder.CreateMemCpyInline(stepBy(builder, stride, copies, lane), {}, address, {},
                                           builder.getInt32(form.spanBytes()));
            });
            Type *indexType = indexing.index->getType();
            return SmallVector<Value *, 2>{copies,
                                           builder.CreateMul(builder.CreateStepVector(indexType),
                                                             ConstantInt::get(indexType, stride / indexing.scale))};
        });
        indexing.base = results[0];
        indexing.index = results[1];
    }

    void moveRun(FieldRun run) {
        const unsigned bytes = bytesMoved(form, run, method.readsPast);
        const std::int64_t start = run.first * form.elementBytes;
        const MutableArrayRef<Value *> values = MutableArrayRef(fields).slice(run.first, run.count);
        if (isCompact || (method.byInstruction && bytes != 4 && bytes != 8)) {
            for (const unsigned position : seq(run.first, run.first + run.count))
                if (form.fields >> position & 1)
                    fields[position] = moveElements(type, fields[position], position * form.elementBytes);
        } else if (method.byInstruction || run.count == 1 || form.elementBytes < 4) {
            movePacked(builder, type, bytes, form.isStore, values,
                       [&](FixedVectorType *moved, Value *stored) { return moveElements(moved, stored, start); });
        } else {
            moveTransposed(builder, type, bytes, form.isStore, values,
                           map_to_vector(addresses, [&](Value *address) { return offsetBy(builder, address, start); }));
        }
    }

    /// Loads or stores one element of `moved` in each lane, at `offset` from its address. In registers, an element
    /// whose size is no power of two is extended to one.
    Value *moveElements(FixedVectorType *moved, Value *stored, std::int64_t offset) {
        Type *element = moved->getElementType();
        Value *zeros = Constant::getNullValue(moved);
        if (method.byInstruction) {
            Value *pointers = stepBy(builder, indexing.scale, offsetBy(builder, indexing.base, offset), indexing.index);
            const Align alignment(form.elementBytes);
            return stored ? builder.CreateMaskedScatter(stored, pointers, alignment, access.mask())
                          : builder.CreateMaskedGather(moved, pointers, alignment, access.mask(), zeros);
        }
        Type *held = element->isIntegerTy() ? builder.getIntNTy(bit_ceil(element->getIntegerBitWidth())) : element;
        Value *result = PoisonValue::get(moved->getWithNewType(held));
        for (const auto &[lane, first] : enumerate(addresses)) {
            Value *address = offsetBy(builder, first, offset);
            if (stored)
                builder.CreateAlignedStore(builder.CreateTrunc(builder.CreateExtractElement(stored, lane), element),
                                           address, Align(1));
            else
                result = builder.CreateInsertElement(
                    result, builder.CreateZExt(builder.CreateAlignedLoad(element, address, Align(1)), held), lane);
        }
        return result;
    }

    IndexedForm form;
    FixedVectorType *const type;
    ScratchMemory &scratch;
    const Settings &settings;
    const Costs costs;
    IRBuilder<> builder;
    IndexedMethod method;
    /// Whether to make the least code: an instruction for each field, or one loop.
    bool isCompact = false;
    /// Whether it is a scatter that ends after the lanes that a tail has on.
    bool leavesEarly = false;
    bool isAnyOn = false;
    Indexing indexing{};
    /// Whether the fields at index 0 can be read.
    bool startsInVariable = false;
    /// Those of the lanes, for scalar code.
    SmallVector<Value *> indices, addresses;
    /// By their position. The gaps are not used.
    SmallVector<Value *> fields;
};

/// What the accesses that can share their scalar indices have in common: the block, the index and the mask.
std::tuple<BasicBlock *, Value *, Value *> sharingKey(const Access &access) {
    Value *index = access.address();
    for (GEPOperator *step = nullptr; (step = dyn_cast<GEPOperator>(index)) && step->getNumIndices() == 1;) {
        const bool isVaryingBase = step->getPointerOperandType()->isVectorTy();
        if (isVaryingBase && step->getOperand(1)->getType()->isVectorTy() && !getSplatValue(step->getOperand(1)))
            break;
        index = step->getOperand(isVaryingBase ? 0 : 1);
    }
    return {access.call->getParent(), index, access.mask()};
}

} // namespace

bool lowerIndexed(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    ScratchMemory scratch;
    std::deque<Lowering> lowerings;
    unsigned loneAccesses = 0;
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    DenseMap<std::tuple<BasicBlock *, Value *, Value *>, unsigned> sharers;
    for (const Access &access : accesses)
        sharers[sharingKey(access)] += !access.isStore() || access.isAllOn() ? 1 : 0;
    for (const Access &access : accesses) {
        Lowering &lowering = lowerings.emplace_back(access, scratch, context);
        lowering.prepare(get<ShapeAnalysis>(function, analyses), get<KnownMasks>(function, analyses),
                         analyses.getResult<LoopAnalysis>(function), loneAccesses,
                         std::max(sharers[sharingKey(access)], 1U));
    }
    {
        Replacements replacements;
        // Last first: splitting a block then moves only the instructions up to the previous split.
        for (Lowering &lowering : reverse(lowerings))
            replacements.replace(lowering.access, lowering.emit());
    }
    for (Lowering &lowering : lowerings)
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(lowering.leftovers);
    return !lowerings.empty();
}

} // namespace weft::lower
