// Chooses how many iterations to interleave.
//
// An iteration of an innermost loop takes the longest of three times: that of the chain which one iteration hands to
// the next; that of its longest chain, as far as the processor cannot look ahead into the next iteration; and that of
// issuing its instructions. Copies lengthen only the last, and only by what they do not share.
#include "opt/analysis/cost.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/emitter.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// What twice the copies must gain, to pay for longer remainders, wider divergence and more code.
constexpr double kLeastGain = 1.15;
/// The gangs of a row are few, and those left over run alone.
constexpr unsigned kMostGangs = 4;
/// Budgets for size: the instructions of all the copies, and the vector operations that all the gangs put into wide
/// ones.
constexpr unsigned kMostInterleavedInstructions = 900;
constexpr unsigned kMostWidenedOperations = 200;
constexpr unsigned kMostPackingOperations = 12;
constexpr unsigned kMostLanes = 64;

/// One iteration of an innermost loop.
struct Iteration {
    double sharedSlots = 0;
    double perCopySlots = 0;
    double recurrence = 0;
    double longestChain = 0;
    /// The chain through the carried phis, which copies shorten only if it `regroups`.
    double carriedChain = 0;
    bool regroups = false;
    unsigned perCopyRegisters = 0;

    double cyclesPerCopy(unsigned copies, const Costs &costs) const {
        // A value that has no register is stored and loaded again.
        const double spilled = std::max(0.0, double(copies) * perCopyRegisters - costs.can.vectorRegisters);
        const double slots = sharedSlots + copies * perCopySlots + 2 * spilled;
        return std::max({recurrence, carriedChain * (regroups ? 1 : copies),
                         longestChain * std::min(1.0, slots / costs.model.lookAhead),
                         slots / costs.model.slotsPerCycle}) /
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
SmallVector<Instruction *, 0> usualWork(const Loop &inner, const Interleaving &plan, const DominatorTree &dominators) {
    SmallVector<Instruction *, 0> work;
    SmallPtrSet<const BasicBlock *, 8> rare;
    for (BasicBlock *block : plan.blocks) {
        if (!inner.contains(block))
            continue;
        const BasicBlock *above = dominators.getNode(block)->getIDom()->getBlock();
        if (rare.contains(above) ||
            (isBiased(*above->getTerminator()) && !dominators.dominates(block, inner.getLoopLatch())))
            rare.insert(block);
        else
            append_range(work, make_pointer_range(*block));
    }
    return work;
}

/// Times the chains through the instructions that `counts`: the longest in one iteration, and what each further
/// iteration adds.
std::pair<double, double> measureChains(ArrayRef<Instruction *> work, const Costs &costs,
                                        function_ref<bool(const Instruction *)> counts) {
    // A chain may run through several phis, so what each iteration adds to it is measured once that has settled.
    constexpr unsigned kIterations = 5;
    DenseMap<const Value *, double> ready;
    double longest = 0;
    double added = 0;
    for (unsigned number = 1; number <= kIterations; ++number) {
        for (const Instruction *instruction : make_filter_range(work, counts)) {
            double start = 0;
            for (const Value *operand : instruction->operand_values())
                start = std::max(start, ready.lookup(operand));
            const double end = start + costs.of(*instruction).latency;
            const double before = std::exchange(ready[instruction], end);
            if (number == 1)
                longest = std::max(longest, end);
            if (number == kIterations)
                added = std::max(added, end - before);
        }
    }
    return {longest, added};
}

/// The most vector registers that one copy needs at once. Values from outside the loop can be read from memory.
unsigned measureRegisters(ArrayRef<Instruction *> work, const Loop &inner, const Interleaving &plan,
                          const Costs &costs) {
    SmallPtrSet<const Value *, 32> live;
    unsigned now = 0;
    unsigned most = 0;
    const auto keep = [&](const Value *value) {
        if (plan.perCopy.contains(value) && !plan.serial.contains(value) && inner.contains(cast<Instruction>(value)) &&
            live.insert(value).second)
            now += costs.registersFor(value->getType());
    };
    for (const PHINode &phi : inner.getHeader()->phis())
        keep(phi.getIncomingValueForBlock(inner.getLoopLatch()));
    for (const Instruction *instruction : reverse(work)) {
        most = std::max(most, now);
        if (live.erase(instruction))
            now -= costs.registersFor(instruction->getType());
        if (!isa<PHINode>(instruction))
            for_each(instruction->operand_values(), keep);
        else if (instruction->getParent() != inner.getHeader())
            keep(instruction->getOperand(0));
    }
    return most;
}

Iteration measure(const Loop &inner, const Interleaving &plan, const LoopAnalyses &analyses, const Costs &costs) {
    const SmallVector<Instruction *, 0> work = usualWork(inner, plan, analyses.dominators);
    Iteration iteration;
    for (const Instruction *instruction : work)
        if (isVectorWork(*instruction))
            (plan.perCopy.contains(instruction) ? iteration.perCopySlots : iteration.sharedSlots) +=
                costs.of(*instruction).cost;
    std::tie(iteration.longestChain, iteration.recurrence) = measureChains(work, costs, [&](const Instruction *step) {
        return plan.perCopy.contains(step) && !plan.serial.contains(step) &&
               !(isa<PHINode>(step) && step->getParent() == plan.loop->getHeader());
    });
    iteration.carriedChain =
        measureChains(work, costs, [&](const Instruction *step) { return plan.serial.contains(step); }).second;
    iteration.regroups = !plan.reductions.empty();
    iteration.perCopyRegisters = measureRegisters(work, inner, plan, costs);
    return iteration;
}

/// The instructions that each copy adds. An access that the target has no instruction for is made lane by lane.
unsigned sizeOfCopy(const Interleaving &plan, const Costs &costs) {
    constexpr unsigned kInstructionsPerLane = 4;
    unsigned size = plan.perCopy.size();
    for (const Value *value : plan.perCopy)
        if (const std::optional<Access> access = Access::of(const_cast<Value *>(value)))
            if (access->isIndexed() ? !costs.cheapest(access->form()).byInstruction
                                    : access->elementBytes() < costs.can.maskedElement)
                size += kInstructionsPerLane * access->lanes() * access->form().runs().size();
    return size;
}

/// As many gangs as fill a register with the narrowest elements.
unsigned chooseWidth(const Interleaving &plan, const LoopAnalyses &analyses, const Target &target) {
    unsigned operations = 0;
    bool usesFloatingPoint = false;
    bool shuffles = false;
    bool packs = false;
    for (Instruction &instruction : *plan.loop->getHeader()) {
        const bool isAccess = instruction.mayReadOrWriteMemory() && !isa<IntrinsicInst>(instruction);
        const Type *type = isAccess ? accessType(instruction) : instruction.getType();
        const auto isVector = [](const Value *operand) { return operand->getType()->isVectorTy(); };
        if (!plan.perCopy.contains(&instruction) || plan.serial.contains(&instruction) ||
            isa<InsertElementInst>(instruction) || type->isPtrOrPtrVectorTy() ||
            (type->isVectorTy() ? getSplatValue(&instruction) != nullptr
                                : !instruction.mayHaveSideEffects() && none_of(instruction.operands(), isVector)))
            continue;
        if (!canWiden(instruction, plan, analyses.evolution, target))
            return 1;
        ++operations;
        packs |= instruction.mayWriteToMemory() && type->getScalarSizeInBits() < 32;
        usesFloatingPoint |= !isAccess && type->isFPOrFPVectorTy();
        if (const std::optional<Access> access = Access::of(&instruction); access && access->isIndexed())
            shuffles |= cast<SCEVConstant>(strideOf(pointerOf(instruction), plan, analyses.evolution))->getAPInt() !=
                        access->lanes() * access->elementBytes();
    }
    // Floating point fills its registers already, so only a short loop gains, by packing several at once.
    if ((usesFloatingPoint && !shuffles && !(packs && operations <= kMostPackingOperations)) ||
        plan.packedSums.size() != plan.carried.size())
        return 1;
    unsigned gangs = std::min(
        {kMostGangs, kMostLanes / target.width, target.vectorBits() / (narrowestBits(*plan.loop) * target.width)});
    const unsigned mostIterations = analyses.evolution.getSmallConstantMaxTripCount(plan.loop);
    while (gangs * operations > kMostWidenedOperations || (mostIterations != 0 && gangs > mostIterations))
        gangs /= 2;
    return std::max(gangs, 1U);
}

} // namespace

unsigned narrowestBits(const Loop &loop) {
    unsigned bits = 64;
    for (Instruction &instruction : *loop.getHeader())
        if (isa<LoadInst, StoreInst>(instruction) || accessMask(&instruction))
            if (const Type *type = accessType(instruction); type->isVectorTy() && !type->isPtrOrPtrVectorTy())
                bits = std::min(bits, type->getScalarSizeInBits());
    return bits;
}

unsigned chooseCopies(const Interleaving &plan, Form form, const LoopAnalyses &analyses, const PassContext &context) {
    if (form == Form::Wide)
        return chooseWidth(plan, analyses, context.target);
    const Costs costs(context);
    // The chains of a region do not overlap.
    if (plan.loop->isInnermost() &&
        any_of(plan.regions, [](const SeparateRegion &region) { return !isBiased(*region.head->getTerminator()); }))
        return 1;
    SmallVector<Iteration> iterations;
    for (const Loop *inner : plan.loop->getLoopsInPreorder())
        if (inner->isInnermost() && !plan.inRegion.contains(inner->getHeader()))
            iterations.push_back(measure(*inner, plan, analyses, costs));
    // Where no inner loop waits for its own last iteration, copies would only break up its streams through memory.
    if (!plan.loop->isInnermost() &&
        all_of(iterations, [](const Iteration &iteration) { return iteration.recurrence <= 1; }))
        return 1;
    const unsigned registers = costs.can.vectorRegisters;
    const auto cycles = [&](unsigned copies) {
        double sum = 0;
        for (const Iteration &iteration : iterations)
            sum += iteration.perCopySlots > 0 ? iteration.cyclesPerCopy(copies, costs) : 0;
        return sum;
    };
    const unsigned mostCopies = getBooleanLoopAttribute(plan.loop, kForeachLoop) ? kMostGangs : registers / 4;
    // A few spills cost less than the wait that they end. Straight-line code also needs registers for its constants.
    const auto room = [&](unsigned copies) {
        if (!plan.loop->isInnermost())
            return registers + registers / 4;
        return copies == 2 ? registers + registers / 2 : registers - registers / 8;
    };
    const unsigned size = sizeOfCopy(plan, costs);
    const unsigned mostIterations = analyses.evolution.getSmallConstantMaxTripCount(plan.loop);
    const auto fits = [&](unsigned copies) {
        return copies <= mostCopies && (mostIterations == 0 || copies <= mostIterations) &&
               copies * size <= kMostInterleavedInstructions && all_of(iterations, [&](const Iteration &iteration) {
                   return copies * iteration.perCopyRegisters <= room(copies);
               });
    };
    unsigned best = 1;
    for (unsigned copies = 2; fits(copies); copies *= 2)
        if (cycles(copies) > 0 && cycles(best) >= kLeastGain * cycles(copies))
            best = copies;
    return best;
}

} // namespace weft::transform::loops
