// Replaces the memory builtins by code for the target. Where it has the instruction, that is an `llvm.masked.*` call.
// Where it has not, LLVM would branch on every lane, so the lanes are handled here:
//
//   masked load       one plain load if all lanes are on or it stays in a page that one of them reads, else a loop
//   masked store      one plain store if all lanes are on, otherwise as a scatter
//   gather, scatter   a scalar access for each lane, with those that are off sent to spare memory; or, for
//                     many lanes, a loop over the bits of the mask
#include "opt/loops/lane_loop.h"
#include "opt/memory/abilities.h"
#include "opt/memory/access.h"
#include "opt/memory/indexing.h"
#include "opt/memory/passes.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft {

using namespace llvm;

namespace {

/// Up to this many lanes, masked scalar accesses are written out and not looped over.
constexpr unsigned kUnrolledIndexedLanes = 16;
constexpr unsigned kUnrolledConsecutiveLanes = 4;

enum class Slot : std::uint8_t { Values, Indices };

class Lowering {
public:
    Lowering(Function &function, const PassContext &context)
        : settings(context.settings), abilities(memoryAbilities(context)), builder(function.getContext()) {}

    /// Emits the code for `access` before it, and returns the value that it loads.
    Value *lower(const Access &access) {
        builder.SetInsertPoint(access.call);
        type = access.machineType();
        mask = access.mask();
        current = access;
        Value *stored = access.isStore() ? builder.CreateBitOrPointerCast(access.stored(), type) : nullptr;
        Value *result = access.isIndexed() ? lowerIndexed(access, stored) : lowerConsecutive(access, stored);
        return stored ? nullptr : builder.CreateBitOrPointerCast(result, access.type());
    }

private:
    unsigned elementBytes() const { return type->getScalarSizeInBits() / 8; }
    unsigned vectorBytes() const { return elementBytes() * type->getNumElements(); }
    Constant *zero() const { return Constant::getNullValue(type); }

    Value *slot(Slot role, unsigned bytes) {
        AllocaInst *&found = slots[{role, bytes}];
        if (!found)
            found = createSlot(builder, bytes);
        return found;
    }

    Value *spill(Slot role, Value *vector) {
        Value *place = slot(role, vector->getType()->getPrimitiveSizeInBits() / 8);
        builder.CreateAlignedStore(vector, place, Align(1));
        return place;
    }

    Value *lowerConsecutive(const Access &access, Value *stored) {
        Value *first = access.address();
        const Align alignment(elementBytes());
        if (isAllOn(mask))
            return stored ? static_cast<Value *>(builder.CreateAlignedStore(stored, first, alignment))
                          : builder.CreateAlignedLoad(type, first, alignment);
        if (elementBytes() >= abilities.maskedElementBytes || isa<Constant>(mask) || settings.sanitizeAddress)
            return stored ? builder.CreateMaskedStore(stored, first, alignment, mask)
                          : builder.CreateMaskedLoad(type, first, alignment, mask, zero());
        if (!stored)
            return loadWithinPage(builder.CreateFreeze(first));
        storeByLanes(first, stored);
        return nullptr;
    }

    Value *isEveryLaneOn(Value *bits) { return builder.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType())); }

    /// `usual` if `holds`, and otherwise what `emitOther` computes.
    Value *unless(Value *holds, Value *usual, function_ref<Value *()> emitOther) {
        Instruction *after = &*builder.GetInsertPoint();
        BasicBlock *head = builder.GetInsertBlock();
        Instruction *otherEnd =
            SplitBlockAndInsertIfThen(builder.CreateNot(holds), after, /*Unreachable=*/false,
                                      MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
        builder.SetInsertPoint(otherEnd);
        Value *other = emitOther();
        builder.SetInsertPoint(after);
        PHINode *result = builder.CreatePHI(usual->getType(), 2);
        result->addIncoming(usual, head);
        result->addIncoming(other, otherEnd->getParent());
        return result;
    }

    Value *loadWithinPage(Value *first) {
        Value *bits = maskBits(builder, mask);
        Value *source = unless(isEveryLaneOn(bits), first, [&] {
            Value *isSafe =
                builder.CreateAnd(builder.CreateIsNotNull(bits), isWithinPage(builder, first, vectorBytes()));
            return unless(isSafe, first, [&] {
                Value *copy = slot(Slot::Values, vectorBytes());
                forEachActiveLane([&](Value *lane) { copyElement(elementAt(copy, lane), elementAt(first, lane)); });
                return copy;
            });
        });
        // Volatile, so that LLVM concludes nothing from a load that reaches past its object.
        Value *loaded = builder.CreateFreeze(builder.CreateAlignedLoad(type, source, Align(1), /*isVolatile=*/true));
        // What lies beside the array may be denormal when read as floating point.
        return type->isFPOrFPVectorTy() ? builder.CreateSelect(mask, loaded, zero()) : loaded;
    }

    void storeByLanes(Value *first, Value *stored) {
        Value *bits = maskBits(builder, mask);
        Instruction *after = &*builder.GetInsertPoint();
        Instruction *wholeEnd = nullptr;
        Instruction *partEnd = nullptr;
        SplitBlockAndInsertIfThenElse(isEveryLaneOn(bits), after, &wholeEnd, &partEnd,
                                      MDBuilder(builder.getContext()).createLikelyBranchWeights());
        builder.SetInsertPoint(wholeEnd);
        builder.CreateAlignedStore(stored, first, Align(1));

        builder.SetInsertPoint(partEnd);
        if (type->getNumElements() <= kUnrolledConsecutiveLanes) {
            Value *index = builder.CreateStepVector(type->getWithNewType(builder.getInt32Ty()));
            accessEachLane({first, index, elementBytes()}, stored);
        } else {
            Value *copy = spill(Slot::Values, stored);
            forEachActiveLane([&](Value *lane) { copyElement(elementAt(first, lane), elementAt(copy, lane)); });
        }
        builder.SetInsertPoint(after);
    }

    Value *lowerIndexed(const Access &access, Value *stored) {
        const bool isInstruction = abilities.hasInstructionFor(access) || settings.sanitizeAddress;
        const Indexing indexing = emitIndexing(builder, access.address(), ranges, /*machineScale=*/isInstruction);
        if (isInstruction) {
            Value *addresses =
                builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), indexing.scale), indexing.base, indexing.index);
            const Align alignment(elementBytes());
            return stored ? builder.CreateMaskedScatter(stored, addresses, alignment, mask)
                          : builder.CreateMaskedGather(type, addresses, alignment, mask, zero());
        }
        const bool isCompact = access.isRare() || settings.optLevel == 0;
        if (isCompact || (!access.isAllOn() && access.lanes() > kUnrolledIndexedLanes))
            return loopOverLanes(indexing, stored);
        return accessEachLane(indexing, stored);
    }

    Value *accessEachLane(const Indexing &indexing, Value *stored) {
        Value *spareAddress = spare.addressFor(builder, current);
        Value *result = PoisonValue::get(type);
        for (auto [lane, address] : enumerate(emitLaneAddresses(builder, indexing, mask, spareAddress))) {
            if (stored)
                builder.CreateAlignedStore(builder.CreateExtractElement(stored, lane), address, Align(1));
            else
                result = builder.CreateInsertElement(
                    result, builder.CreateAlignedLoad(type->getElementType(), address, Align(1)), lane);
        }
        return stored || isAllOn(mask) ? result : builder.CreateFreeze(result);
    }

    Value *loopOverLanes(const Indexing &indexing, Value *stored) {
        Value *values = spill(Slot::Values, stored ? stored : zero());
        Value *indices = spill(Slot::Indices, indexing.index);
        Type *indexType = indexing.index->getType()->getScalarType();
        forEachActiveLane([&](Value *lane) {
            Value *index = builder.CreateAlignedLoad(indexType, builder.CreateGEP(indexType, indices, lane), Align(1));
            Value *address = emitLaneAddress(builder, indexing, index);
            if (stored)
                copyElement(address, elementAt(values, lane));
            else
                copyElement(elementAt(values, lane), address);
        });
        return stored ? nullptr : builder.CreateAlignedLoad(type, values, Align(1));
    }

    Value *elementAt(Value *first, Value *lane) { return builder.CreateGEP(type->getElementType(), first, lane); }

    void copyElement(Value *to, Value *from) {
        builder.CreateAlignedStore(builder.CreateAlignedLoad(builder.getIntNTy(8 * elementBytes()), from, Align(1)), to,
                                   Align(1));
    }

    void forEachActiveLane(function_ref<void(Value *)> emitBody) {
        emitLaneLoop(builder, mask, nullptr, [&](Value *lane) {
            emitBody(lane);
            return nullptr;
        });
    }

    const Settings &settings;
    const MemoryAbilities abilities;
    IRBuilder<> builder;
    Ranges ranges;
    SpareMemory spare;
    std::map<std::pair<Slot, unsigned>, AllocaInst *> slots;

    /// Those of the access being lowered.
    Access current{};
    FixedVectorType *type = nullptr;
    Value *mask = nullptr;
};

} // namespace

bool lowerMemory(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    const bool pruned = EliminateUnreachableBlocks(function);
    const SmallVector<Access> accesses = accessesOf(function);
    Replacements replacements;
    Lowering lowering(function, context);
    // Last first: splitting a block then moves only the instructions up to the previous split.
    for (const Access &access : reverse(accesses))
        replacements.replace(access, lowering.lower(access));
    return pruned || !accesses.empty();
}

} // namespace weft
