// Estimates what jamming gains.
//
// A turn of an innermost loop takes the longest of three times: that of the chain which one turn hands to the next;
// that of its longest chain, as far as the processor cannot look ahead into the next turn; and that of issuing its
// instructions. Copies lengthen only the last, and only by what they do not share.
#include "opt/loops/jam.h"
#include "opt/masks/timing.h"
#include "opt/memory/abilities.h"

namespace weft {

using namespace llvm;

namespace {

/// Roughly how many waiting instructions a core chooses from.
constexpr double kLookAhead = 80;
/// What twice the copies must gain, to pay for longer remainders, wider divergence and more code.
constexpr double kLeastGain = 1.15;
/// The gangs of a row are few, and those left over run alone.
constexpr unsigned kMostGangs = 4;
constexpr unsigned kMostJammedInstructions = 900;

/// One turn of an innermost loop.
struct Turn {
    double sharedSlots = 0;
    double perCopySlots = 0;
    double recurrence = 0;
    double longestChain = 0;
    unsigned perCopyRegisters = 0;

    double cyclesPerCopy(unsigned copies, unsigned registers) const {
        // A value that has no register is stored and loaded again.
        const double spilled = std::max(0.0, double(copies) * perCopyRegisters - registers);
        const double slots = sharedSlots + copies * perCopySlots + 2 * spilled;
        return std::max({recurrence, longestChain * std::min(1.0, slots / kLookAhead), slots / kSlotsPerCycle}) /
               copies;
    }
};

/// Scalar integer work has units of its own, and is mostly addressing that folds away.
bool isVectorWork(const Instruction &instruction) {
    const auto isVectorOrFloat = [](const Value *v) {
        return v->getType()->isVectorTy() || v->getType()->isFloatingPointTy();
    };
    return isVectorOrFloat(&instruction) || instruction.mayReadOrWriteMemory() ||
           any_of(instruction.operand_values(), isVectorOrFloat);
}

/// The instructions of `inner` that usually run, in order.
SmallVector<Instruction *, 0> usualWork(const Loop &inner, const JamPlan &plan, const DominatorTree &dominators) {
    SmallVector<Instruction *, 0> work;
    SmallPtrSet<const BasicBlock *, 8> rare;
    for (BasicBlock *block : plan.blocks) {
        if (!inner.contains(block))
            continue;
        const BasicBlock *above = dominators.getNode(block)->getIDom()->getBlock();
        if (rare.contains(above) ||
            (isLopsided(*above->getTerminator()) && !dominators.dominates(block, inner.getLoopLatch())))
            rare.insert(block);
        else
            append_range(work, make_pointer_range(*block));
    }
    return work;
}

void measureChains(Turn &turn, ArrayRef<Instruction *> work, const JamPlan &plan, const Target &target) {
    // A chain may run through several phis, so what each turn adds to it is measured once that has settled.
    constexpr unsigned kTurns = 5;
    DenseMap<const Value *, unsigned> ready;
    for (unsigned number = 1; number <= kTurns; ++number) {
        for (const Instruction *instruction : work) {
            if (!plan.perCopy.contains(instruction) || plan.serial.contains(instruction) ||
                (isa<PHINode>(instruction) && instruction->getParent() == plan.loop->getHeader()))
                continue;
            unsigned start = 0;
            for (const Value *operand : instruction->operand_values())
                start = std::max(start, ready.lookup(operand));
            const unsigned end = start + timingOf(*instruction, target).latency;
            const unsigned before = std::exchange(ready[instruction], end);
            if (number == 1)
                turn.longestChain = std::max<double>(turn.longestChain, end);
            if (number == kTurns)
                turn.recurrence = std::max<double>(turn.recurrence, end - before);
        }
    }
}

/// The most vector registers that one copy needs at once. Values from outside the loop can be read from memory.
unsigned measureRegisters(ArrayRef<Instruction *> work, const Loop &inner, const JamPlan &plan, const Target &target) {
    SmallPtrSet<const Value *, 32> live;
    unsigned now = 0;
    unsigned most = 0;
    const auto keep = [&](const Value *value) {
        if (plan.perCopy.contains(value) && !plan.serial.contains(value) && inner.contains(cast<Instruction>(value)) &&
            live.insert(value).second)
            now += vectorRegistersFor(value->getType(), target);
    };
    for (const PHINode &phi : inner.getHeader()->phis())
        keep(phi.getIncomingValueForBlock(inner.getLoopLatch()));
    for (const Instruction *instruction : reverse(work)) {
        most = std::max(most, now);
        if (live.erase(instruction))
            now -= vectorRegistersFor(instruction->getType(), target);
        if (!isa<PHINode>(instruction))
            for_each(instruction->operand_values(), keep);
        else if (instruction->getParent() != inner.getHeader())
            keep(instruction->getOperand(0));
    }
    return most;
}

Turn measure(const Loop &inner, const JamPlan &plan, const LoopAnalyses &analyses, const Target &target) {
    const SmallVector<Instruction *, 0> work = usualWork(inner, plan, analyses.dominators);
    Turn turn;
    for (const Instruction *instruction : work)
        if (isVectorWork(*instruction))
            (plan.perCopy.contains(instruction) ? turn.perCopySlots : turn.sharedSlots) +=
                timingOf(*instruction, target).slots;
    measureChains(turn, work, plan, target);
    turn.perCopyRegisters = measureRegisters(work, inner, plan, target);
    return turn;
}

/// The instructions that each copy adds. An access that the target has no instruction for is made lane by lane.
unsigned sizeOfCopy(const JamPlan &plan, const PassContext &context) {
    constexpr unsigned kInstructionsPerLane = 4;
    const MemoryAbilities abilities = memoryAbilities(context);
    unsigned size = plan.perCopy.size();
    for (const Value *value : plan.perCopy) {
        if (!accessMask(value))
            continue;
        const auto &access = *cast<Instruction>(value);
        const auto *type = cast<FixedVectorType>(accessType(access));
        const unsigned fewestLanes =
            access.mayWriteToMemory() ? abilities.maskedScatterLanes : abilities.maskedGatherLanes;
        if (access.getDataLayout().getTypeStoreSize(type->getElementType()) < abilities.maskedElementBytes ||
            (access.getOperand(0)->getType()->isVectorTy() && type->getNumElements() < fewestLanes))
            size += kInstructionsPerLane * type->getNumElements();
    }
    return size;
}

} // namespace

unsigned chooseCopies(const JamPlan &plan, const LoopAnalyses &analyses, const PassContext &context) {
    const Target &target = context.target;
    // The chains of a region do not overlap.
    if (plan.loop->isInnermost() &&
        any_of(plan.regions, [](const SeparateRegion &region) { return !isLopsided(*region.head->getTerminator()); }))
        return 1;
    SmallVector<Turn> turns;
    for (const Loop *inner : plan.loop->getLoopsInPreorder())
        if (inner->isInnermost() && !plan.inRegion.contains(inner->getHeader()))
            turns.push_back(measure(*inner, plan, analyses, target));
    // Where no inner loop waits for its own last turn, copies would only break up its streams through memory.
    if (!plan.loop->isInnermost() && all_of(turns, [](const Turn &turn) { return turn.recurrence <= 1; }))
        return 1;
    const unsigned registers = target.has("avx512f") ? 32 : 16;
    const auto cycles = [&](unsigned copies) {
        double sum = 0;
        for (const Turn &turn : turns)
            sum += turn.perCopySlots > 0 ? turn.cyclesPerCopy(copies, registers) : 0;
        return sum;
    };
    const unsigned mostCopies = getBooleanLoopAttribute(plan.loop, kForeachLoop) ? kMostGangs : registers / 4;
    // A few spills cost less than the wait that they end. Straight-line code also needs registers for its constants.
    const auto room = [&](unsigned copies) {
        if (!plan.loop->isInnermost())
            return registers + registers / 4;
        return copies == 2 ? registers + registers / 2 : registers - registers / 8;
    };
    const unsigned size = sizeOfCopy(plan, context);
    const unsigned mostTurns = analyses.evolution.getSmallConstantMaxTripCount(plan.loop);
    const auto fits = [&](unsigned copies) {
        return copies <= mostCopies && (mostTurns == 0 || copies <= mostTurns) &&
               copies * size <= kMostJammedInstructions &&
               all_of(turns, [&](const Turn &turn) { return copies * turn.perCopyRegisters <= room(copies); });
    };
    unsigned best = 1;
    for (unsigned copies = 2; fits(copies); copies *= 2)
        if (cycles(copies) > 0 && cycles(best) >= kLeastGain * cycles(copies))
            best = copies;
    return best;
}

} // namespace weft
