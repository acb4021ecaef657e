// Makes sure that the copies of a jammed loop cannot see that their accesses to memory are reordered.
//
// Jamming moves a later turn's access before an earlier turn's. So no byte that one turn writes may be touched by
// another turn of its group. Alias analysis settles most pairs of accesses; for the others, the ranges of addresses are
// compared.
#include "opt/loops/jam.h"
#include "opt/masks/access_alias.h"
#include "opt/memory/overlap.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft {

using namespace llvm;

namespace {

constexpr size_t kMostChecks = 12;

/// The bytes from `low` up to `high` in the first turn. They move by `stride` in each turn after it.
struct Footprint {
    const SCEV *low;
    const SCEV *high;
    const SCEV *stride;
};

struct Access {
    Instruction *instruction;
    /// The whole of the object that it is in, if that is known.
    std::optional<MemoryLocation> object;
    std::optional<Footprint> footprint;
};

const SCEV *strideOfExpression(const SCEV *expression, const JamPlan &plan, ScalarEvolution &evolution) {
    const auto isShared = [&](const SCEV *whole) {
        return !SCEVExprContains(whole, [&](const SCEV *part) {
            if (const auto *unknown = dyn_cast<SCEVUnknown>(part))
                return plan.perCopy.contains(unknown->getValue());
            return isa<SCEVAddRecExpr>(part) && cast<SCEVAddRecExpr>(part)->getLoop() == plan.loop;
        });
    };
    if (isShared(expression))
        return evolution.getZero(evolution.getEffectiveSCEVType(expression->getType()));
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(expression); recurrence && recurrence->isAffine()) {
        if (recurrence->getLoop() == plan.loop)
            return recurrence->getOperand(1);
        const bool isInStep =
            isShared(recurrence->getOperand(1)) && !plan.inRegion.contains(recurrence->getLoop()->getHeader());
        return isInStep ? strideOfExpression(recurrence->getStart(), plan, evolution) : nullptr;
    }
    if (!isa<SCEVAddExpr>(expression))
        return nullptr;
    SmallVector<const SCEV *> strides;
    for (const SCEV *term : expression->operands())
        strides.push_back(strideOfExpression(term, plan, evolution));
    return is_contained(strides, nullptr) ? nullptr : evolution.getAddExpr(strides);
}

class OverlapFinder {
public:
    OverlapFinder(const JamPlan &plan, unsigned copies, const LoopAnalyses &analyses)
        : plan(plan), loop(*plan.loop), copies(copies), analyses(analyses), evolution(analyses.evolution),
          aliases(analyses.aliases), offsetType(Type::getInt64Ty(loop.getHeader()->getContext())) {
        aliases.enableCrossIterationMode();
    }

    std::optional<std::vector<OverlapCheck>> run() {
        const SmallVector<Access, 0> accesses = collectAccesses();
        for (const auto [index, first] : enumerate(accesses))
            for (const Access &second : drop_begin(accesses, index))
                if (!keepApart(first, second) || checks.size() > kMostChecks)
                    return std::nullopt;
        return checks;
    }

private:
    SmallVector<Access, 0> collectAccesses() {
        SmallVector<Access, 0> accesses;
        // A promise made inside the loop says nothing about two different turns.
        const bool hasInnerScopes =
            any_of(plan.blocks, [](BasicBlock *block) { return any_of(*block, IsaPred<NoAliasScopeDeclInst>); });
        for (BasicBlock *block : plan.blocks) {
            for (Instruction &instruction : *block) {
                if (!isa<LoadInst, StoreInst>(instruction) && !enablingMask(&instruction))
                    continue;
                Access &access = accesses.emplace_back(&instruction);
                const std::optional<MemoryLocation> place = accessedMemory(instruction);
                if (!place)
                    continue;
                access.object =
                    MemoryLocation::getBeforeOrAfter(place->Ptr, hasInnerScopes ? AAMDNodes() : place->AATags);
                if (place->Size.hasValue())
                    access.footprint = footprintOf(instruction, *place);
            }
        }
        return accesses;
    }

    std::optional<Footprint> footprintOf(const Instruction &access, const MemoryLocation &place) const {
        const SCEV *size = evolution.getConstant(offsetType, place.Size.getValue());
        Value *length = accessMask(&access) ? prefixLength(accessMask(&access)) : nullptr;
        // The length may exceed the gang's, and must not make the size wrap.
        if (length && evolution.isLoopInvariant(evolution.getSCEV(length), &loop) &&
            evolution.getUnsignedRangeMax(evolution.getSCEV(length)).isIntN(32)) {
            const std::uint64_t element = access.getDataLayout().getTypeStoreSize(accessType(access)->getScalarType());
            const SCEV *lanes = evolution.getNoopOrZeroExtend(evolution.getSCEV(length), offsetType);
            size = evolution.getMulExpr(lanes, evolution.getConstant(offsetType, element));
        }
        const SCEV *address = evolution.getPtrToIntExpr(evolution.getSCEV(const_cast<Value *>(place.Ptr)), offsetType);
        std::optional<Footprint> footprint = isa<SCEVCouldNotCompute>(address) ? std::nullopt : rangeOf(address);
        if (footprint)
            footprint->high = evolution.getAddExpr(footprint->high, size);
        return footprint;
    }

    /// The least and the greatest value of `address` over the inner loops.
    std::optional<Footprint> rangeOf(const SCEV *address) const {
        if (evolution.isLoopInvariant(address, &loop))
            return Footprint{address, address, evolution.getZero(offsetType)};
        const auto *recurrence = dyn_cast<SCEVAddRecExpr>(address);
        if (!recurrence || !recurrence->isAffine() || !evolution.isLoopInvariant(recurrence->getOperand(1), &loop))
            return std::nullopt;
        if (recurrence->getLoop() == &loop)
            return Footprint{recurrence->getStart(), recurrence->getStart(), recurrence->getOperand(1)};
        const std::optional<Footprint> start = rangeOf(recurrence->getStart());
        const SCEV *steps = evolution.getBackedgeTakenCount(recurrence->getLoop());
        if (!start || isa<SCEVCouldNotCompute>(steps) || !evolution.isLoopInvariant(steps, &loop))
            return std::nullopt;
        return sweep(*start, recurrence->getOperand(1), steps);
    }

    /// All that `footprint` covers while it moves `steps` times by `step`.
    Footprint sweep(const Footprint &footprint, const SCEV *step, const SCEV *steps) const {
        const SCEV *distance = evolution.getMulExpr(step, evolution.getTruncateOrZeroExtend(steps, offsetType));
        const SCEV *zero = evolution.getZero(offsetType);
        if (evolution.isKnownNonNegative(step))
            return {footprint.low, evolution.getAddExpr(footprint.high, distance), footprint.stride};
        return {evolution.getAddExpr(footprint.low, evolution.getSMinExpr(distance, zero)),
                evolution.getAddExpr(footprint.high, evolution.getSMaxExpr(distance, zero)), footprint.stride};
    }

    bool keepApart(const Access &first, const Access &second) {
        if (!first.instruction->mayWriteToMemory() && !second.instruction->mayWriteToMemory())
            return true;
        // The copies of one instruction run in their old order.
        if (&first == &second && analyses.loops.getLoopFor(first.instruction->getParent()) == &loop)
            return true;
        if (first.object && second.object && aliases.isNoAlias(*first.object, *second.object))
            return true;

        OverlapCheck check = checkOf(first, second);
        if (any_of(check, [&](const SCEV *margin) { return evolution.isKnownNonNegative(margin); }))
            return true;
        erase_if(check, [&](const SCEV *margin) { return evolution.isKnownNegative(margin); });
        if (!is_contained(checks, check))
            checks.push_back(check);
        return !check.empty();
    }

    /// Arrays that are the same or disjoint need only be told apart, and not even that if it is safe to work in place.
    OverlapCheck checkOf(const Access &first, const Access &second) const {
        const auto arrayOf = [](const Access &access) {
            return access.object ? const_cast<Value *>(getUnderlyingObject(access.object->Ptr, 0)) : nullptr;
        };
        Value *one = arrayOf(first);
        Value *other = arrayOf(second);
        const bool areBounded = first.footprint && second.footprint;
        if (!one || !other || !loop.isLoopInvariant(one) || !loop.isLoopInvariant(other) ||
            !areSameOrDisjoint(one, other))
            return areBounded ? marginsOf(*first.footprint, *second.footprint) : OverlapCheck();

        const auto startOf = [&](Value *array) {
            return evolution.getPtrToIntExpr(evolution.getSCEV(array), offsetType);
        };
        const SCEV *distance = evolution.getMinusSCEV(startOf(one), startOf(other));
        if (areBounded) {
            const Footprint inPlace{evolution.getAddExpr(second.footprint->low, distance),
                                    evolution.getAddExpr(second.footprint->high, distance), second.footprint->stride};
            for (const SCEV *margin : marginsOf(*first.footprint, inPlace))
                if (evolution.isKnownNonNegative(margin))
                    return {margin};
        }
        const SCEV *byte = evolution.getOne(offsetType);
        return {evolution.getMinusSCEV(distance, byte),
                evolution.getMinusSCEV(evolution.getNegativeSCEV(distance), byte)};
    }

    OverlapCheck marginsOf(const Footprint &first, const Footprint &second) const {
        const bool moveTogether = first.stride == second.stride;
        const SCEV *steps =
            moveTogether ? evolution.getConstant(offsetType, copies - 1) : evolution.getBackedgeTakenCount(&loop);
        const Footprint firstSwept = sweep(first, first.stride, steps);
        const Footprint secondSwept = sweep(second, second.stride, steps);
        const auto minus = [&](const SCEV *left, const SCEV *right) { return evolution.getMinusSCEV(left, right); };
        OverlapCheck margins{minus(secondSwept.low, firstSwept.high), minus(firstSwept.low, secondSwept.high)};
        if (moveTogether) {
            // They may overlap within a turn, if neither reaches the other's next.
            const SCEV *reach = evolution.getSMaxExpr(minus(first.high, second.low), minus(second.high, first.low));
            margins.push_back(minus(evolution.getAbsExpr(first.stride, /*IsNSW=*/true), reach));
        }
        return margins;
    }

    const JamPlan &plan;
    const Loop &loop;
    const unsigned copies;
    const LoopAnalyses &analyses;
    ScalarEvolution &evolution;
    BatchAAResults aliases;
    Type *offsetType;
    std::vector<OverlapCheck> checks;
};

} // namespace

std::optional<std::vector<OverlapCheck>> findOverlapChecks(const JamPlan &plan, unsigned copies,
                                                           const LoopAnalyses &analyses) {
    return OverlapFinder(plan, copies, analyses).run();
}

const SCEV *strideOf(Value *address, const JamPlan &plan, ScalarEvolution &evolution) {
    const SCEV *stride = strideOfExpression(evolution.getSCEV(address), plan, evolution);
    return stride && evolution.isLoopInvariant(stride, plan.loop) ? stride : nullptr;
}

} // namespace weft
