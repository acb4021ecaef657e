// Dependences between the iterations of a loop. Alias analysis settles most pairs of accesses; for the others, the
// ranges of their addresses are compared, by scalar evolution.
#include "opt/analysis/access_alias.h"
#include "opt/analysis/dependence.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// A budget for the size of the test.
constexpr size_t kMostChecks = 12;

/// The bytes from `low` up to `high` in the first iteration. They move by `stride` in each iteration after it.
struct Extent {
    const SCEV *low;
    const SCEV *high;
    const SCEV *stride;
    /// If one inner loop makes them, they are rows of `rowBytes` that start at `row` and every `pitch` bytes from
    /// there.
    const SCEV *row = nullptr;
    const SCEV *rowBytes = nullptr;
    const SCEV *pitch = nullptr;

    Extent shifted(const SCEV *bytes, ScalarEvolution &evolution) const {
        return {evolution.getAddExpr(low, bytes),
                evolution.getAddExpr(high, bytes),
                stride,
                row ? evolution.getAddExpr(row, bytes) : nullptr,
                rowBytes,
                pitch};
    }
};

struct Touch {
    Instruction *instruction;
    /// The whole of the object that it is in, if that is known.
    std::optional<MemoryLocation> object;
    std::optional<Extent> extent;

    bool writes() const { return !isa<LoadInst>(instruction) && instruction->mayWriteToMemory(); }
};

class OverlapFinder {
public:
    OverlapFinder(const Loop &loop, unsigned count, ScalarEvolution &evolution, AAResults &aliasAnalysis,
                  const DominatorTree &dominators)
        : loop(loop), count(count), evolution(evolution), aliases(aliasAnalysis),
          offsetType(Type::getInt64Ty(loop.getHeader()->getContext())), dominators(dominators) {
        aliases.enableCrossIterationMode();
    }

    std::optional<std::vector<OverlapCheck>> run(ArrayRef<Instruction *> privates) {
        SmallVector<Touch, 0> accesses = collectAccesses();
        erase_if(accesses, [&](const Touch &access) {
            return access.object && is_contained(privates, getUnderlyingObject(access.object->Ptr, 0));
        });
        for (const auto [index, first] : enumerate(accesses))
            for (const Touch &second : drop_begin(accesses, index))
                if (!keepApart(first, second) || checks.size() > kMostChecks)
                    return std::nullopt;
        return checks;
    }

private:
    SmallVector<Touch, 0> collectAccesses() {
        SmallVector<Touch, 0> accesses;
        // A promise made inside the loop says nothing about two different iterations.
        const bool hasInnerScopes =
            any_of(loop.blocks(), [](BasicBlock *block) { return any_of(*block, IsaPred<NoAliasScopeDeclInst>); });
        for (BasicBlock *block : loop.blocks()) {
            for (Instruction &instruction : *block) {
                if (!isa<LoadInst, StoreInst>(instruction) && !enablingMask(&instruction))
                    continue;
                Touch &access = accesses.emplace_back(&instruction);
                const std::optional<MemoryLocation> place = accessedMemory(instruction);
                if (!place)
                    continue;
                access.object =
                    MemoryLocation::getBeforeOrAfter(place->Ptr, hasInnerScopes ? AAMDNodes() : place->AATags);
                access.extent = extentOf(instruction, *place);
            }
        }
        return accesses;
    }

    std::optional<Extent> extentOf(Instruction &instruction, const MemoryLocation &place) const {
        const auto constant = [&](std::int64_t bytes) { return evolution.getConstant(offsetType, bytes, true); };
        auto *pointer = const_cast<Value *>(place.Ptr);
        const std::optional<Access> access = Access::of(&instruction);
        const SCEV *low = constant(0);
        const SCEV *high = place.Size.hasValue() ? constant(place.Size.getValue()) : nullptr;
        Value *length = access ? prefixLength(access->mask()) : nullptr;

        if (access && access->isIndexed()) {
            const auto parts = access->constantOffsets();
            if (!parts)
                return std::nullopt;
            pointer = parts->first;
            const ConstantRange range = parts->second->toConstantRange();
            low = constant(range.getSignedMin().getSExtValue());
            high = constant(range.getSignedMax().getSExtValue() + access->form().spanBytes());
        } else if (length && evolution.isLoopInvariant(evolution.getSCEV(length), &loop) &&
                   evolution.getUnsignedRangeMax(evolution.getSCEV(length)).isIntN(32)) {
            // The length may exceed the gang's, and must not make the size wrap.
            high = evolution.getMulExpr(evolution.getNoopOrZeroExtend(evolution.getSCEV(length), offsetType),
                                        constant(access->elementBytes()));
        }
        const SCEV *address = evolution.getPtrToIntExpr(evolution.getSCEV(pointer), offsetType);
        const std::optional<Extent> range =
            !high || isa<SCEVCouldNotCompute>(address) ? std::nullopt : rangeOf(address);
        if (!range)
            return std::nullopt;
        Extent extent = range->shifted(low, evolution);
        extent.rowBytes = evolution.getMinusSCEV(high, low);
        extent.high = evolution.getAddExpr(extent.high, extent.rowBytes);
        return extent;
    }

    /// The least and the greatest value of `address` over the inner loops.
    std::optional<Extent> rangeOf(const SCEV *address) const {
        if (evolution.isLoopInvariant(address, &loop))
            return Extent{address, address, evolution.getZero(offsetType)};
        const auto *recurrence = dyn_cast<SCEVAddRecExpr>(address);
        if (!recurrence || !recurrence->isAffine() || !evolution.isLoopInvariant(recurrence->getOperand(1), &loop))
            return std::nullopt;
        if (recurrence->getLoop() == &loop)
            return Extent{recurrence->getStart(), recurrence->getStart(), recurrence->getOperand(1)};
        const std::optional<Extent> start = rangeOf(recurrence->getStart());
        const SCEV *steps = evolution.getBackedgeTakenCount(recurrence->getLoop());
        if (!start || isa<SCEVCouldNotCompute>(steps) || !evolution.isLoopInvariant(steps, &loop))
            return std::nullopt;
        Extent swept = sweep(*start, recurrence->getOperand(1), steps);
        if (start->low == start->high) {
            swept.row = start->low;
            swept.pitch = recurrence->getOperand(1);
        }
        return swept;
    }

    /// All that `extent` covers while it moves `steps` times by `step`.
    Extent sweep(const Extent &extent, const SCEV *step, const SCEV *steps) const {
        const SCEV *distance = evolution.getMulExpr(step, evolution.getTruncateOrZeroExtend(steps, offsetType));
        const SCEV *zero = evolution.getZero(offsetType);
        if (evolution.isKnownNonNegative(step))
            return {extent.low, evolution.getAddExpr(extent.high, distance), extent.stride};
        return {evolution.getAddExpr(extent.low, evolution.getSMinExpr(distance, zero)),
                evolution.getAddExpr(extent.high, evolution.getSMaxExpr(distance, zero)), extent.stride};
    }

    bool keepApart(const Touch &first, const Touch &second) {
        if (!first.writes() && !second.writes())
            return true;
        // The copies of one instruction run in their old order, unless an inner loop repeats them.
        if (&first == &second && none_of(loop, [&](const Loop *inner) { return inner->contains(first.instruction); }))
            return true;
        if (first.object && second.object && aliases.isNoAlias(*first.object, *second.object))
            return true;

        // Every iteration touches the same place, so a check could only fail.
        if (first.extent && second.extent && first.extent->low == second.extent->low && first.extent->stride->isZero())
            return false;

        OverlapCheck check = checkOf(first, second);
        if (any_of(check, [&](const SCEV *margin) { return evolution.isKnownNonNegative(margin); }))
            return true;
        erase_if(check, [&](const SCEV *margin) { return evolution.isKnownNegative(margin); });
        if (!is_contained(checks, check))
            checks.push_back(check);
        return !check.empty();
    }

    /// Whether `array` is the same in all iterations, given that the checks pass. That is so of a pointer which each
    /// loads from one place, since that load is itself checked against every store.
    bool isKept(Value *array) const {
        const auto *load = dyn_cast<LoadInst>(array);
        return loop.isLoopInvariant(array) || (load && loop.isLoopInvariant(load->getPointerOperand()) &&
                                               dominators.dominates(load->getParent(), loop.getLoopLatch()));
    }

    Value *valueBeforeLoop(Value *array) {
        if (loop.isLoopInvariant(array))
            return array;
        Instruction *&early = earlyLoads[array];
        if (!early) {
            early = cast<Instruction>(array)->clone();
            early->insertBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
        }
        return early;
    }

    /// Arrays that are the same or disjoint need only be told apart, and not even that if it is safe to work in place.
    OverlapCheck checkOf(const Touch &first, const Touch &second) {
        const auto arrayOf = [](const Touch &access) {
            return access.object ? const_cast<Value *>(getUnderlyingObject(access.object->Ptr, 0)) : nullptr;
        };
        Value *one = arrayOf(first);
        Value *other = arrayOf(second);
        const bool areBounded = first.extent && second.extent;
        if (!one || !other || !isKept(one) || !isKept(other) || !areSameOrDisjoint(one, other))
            return areBounded ? marginsOf(*first.extent, *second.extent) : OverlapCheck();

        const auto startOf = [&](Value *array) {
            return evolution.getPtrToIntExpr(evolution.getSCEV(valueBeforeLoop(array)), offsetType);
        };
        const SCEV *distance = evolution.getMinusSCEV(startOf(one), startOf(other));
        if (areBounded) {
            for (const SCEV *margin : marginsOf(*first.extent, second.extent->shifted(distance, evolution)))
                if (evolution.isKnownNonNegative(margin))
                    return {margin};
        }
        const SCEV *byte = evolution.getOne(offsetType);
        return {evolution.getMinusSCEV(distance, byte),
                evolution.getMinusSCEV(evolution.getNegativeSCEV(distance), byte)};
    }

    OverlapCheck marginsOf(const Extent &first, const Extent &second) const {
        const bool moveTogether = first.stride == second.stride;
        const SCEV *steps =
            moveTogether ? evolution.getConstant(offsetType, count - 1) : evolution.getBackedgeTakenCount(&loop);
        if (isa<SCEVCouldNotCompute>(steps))
            return {};
        const Extent firstSwept = sweep(first, first.stride, steps);
        const Extent secondSwept = sweep(second, second.stride, steps);
        const auto minus = [&](const SCEV *left, const SCEV *right) { return evolution.getMinusSCEV(left, right); };
        OverlapCheck margins{minus(secondSwept.low, firstSwept.high), minus(firstSwept.low, secondSwept.high)};
        if (moveTogether) {
            // They may overlap within an iteration, if neither reaches the other's next.
            const SCEV *reach = evolution.getSMaxExpr(minus(first.high, second.low), minus(second.high, first.low));
            margins.push_back(minus(evolution.getAbsExpr(first.stride, /*IsNSW=*/true), reach));
        }
        if (moveTogether && first.pitch && first.pitch == second.pitch) {
            // Columns of a grid: that holds within a row, and all the iterations together stay clear of the next row.
            const SCEV *apart = minus(second.row, first.row);
            const SCEV *reach =
                evolution.getSMaxExpr(minus(first.rowBytes, apart), evolution.getAddExpr(second.rowBytes, apart));
            const SCEV *stride = evolution.getAbsExpr(first.stride, /*IsNSW=*/true);
            const SCEV *across = evolution.getAddExpr(reach, evolution.getMulExpr(stride, steps));
            margins.push_back(evolution.getSMinExpr(minus(stride, reach),
                                                    minus(evolution.getAbsExpr(first.pitch, /*IsNSW=*/true), across)));
        }
        return margins;
    }

    const Loop &loop;
    const unsigned count;
    ScalarEvolution &evolution;
    BatchAAResults aliases;
    Type *offsetType;
    const DominatorTree &dominators;
    DenseMap<Value *, Instruction *> earlyLoads;
    std::vector<OverlapCheck> checks;
};

} // namespace

std::optional<std::vector<OverlapCheck>> Dependences::checksAcross(const Loop &loop, unsigned count,
                                                                   ArrayRef<Instruction *> privates,
                                                                   ScalarEvolution &evolution,
                                                                   const DominatorTree &dominators) {
    return OverlapFinder(loop, count, evolution, aliases, dominators).run(privates);
}

} // namespace weft::analysis
