// Chooses how many iterations to interleave.
#include "opt/analysis/cost.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/emitter.h"
#include "opt/transform/loops/interleave_time.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// What twice the copies must gain, to pay for longer remainders, wider divergence and more code.
constexpr double kLeastGain = 1.15;
/// The same where a copy may idle while another is still in a loop or a branch.
constexpr double kLeastDivergentGain = 1.2;
/// The gangs of a row are few, and those left over run alone.
constexpr unsigned kMostGangs = 4;
/// Budgets for size: the instructions of all the copies, and the vector operations that all the gangs put into wide
/// ones.
constexpr unsigned kMostInterleavedInstructions = 900;
constexpr unsigned kMostPairedInstructions = 2400;
constexpr unsigned kMostWidenedOperations = 200;
constexpr unsigned kMostPackingOperations = 12;
constexpr unsigned kMostLanes = 64;
/// The budget for the local arrays of more than two copies: the smallest first-level cache.
constexpr std::int64_t kMostPrivateBytes = 32 * 1024;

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
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block)
            if (isa<LoadInst, StoreInst>(instruction) || accessMask(&instruction))
                if (const Type *type = accessType(instruction); type->isVectorTy() && !type->isPtrOrPtrVectorTy())
                    bits = std::min(bits, type->getScalarSizeInBits());
    return bits;
}

Factor chooseFactor(const Interleaving &plan, Form form, const LoopAnalyses &analyses, const PassContext &context) {
    if (form == Form::Wide)
        return {chooseWidth(plan, analyses, context.target)};
    const Costs costs(context);
    // The chains of a region do not overlap.
    if (plan.loop->isInnermost() &&
        any_of(plan.regions, [](const SeparateRegion &region) { return !isBiased(*region.head->getTerminator()); }))
        return {};
    const TimeModel model(plan, analyses, costs);
    if (!model.hasSomethingToHide())
        return {};
    const unsigned registers = costs.can.vectorRegisters;
    const unsigned mostCopies = getBooleanLoopAttribute(plan.loop, kForeachLoop) ? kMostGangs : registers / 4;
    // A few spills cost less than the wait that they end. Straight-line code also needs registers for its constants.
    const unsigned room = plan.loop->isInnermost() ? registers - registers / 8 : registers + registers / 4;
    const unsigned size = sizeOfCopy(plan, costs);
    const unsigned mostIterations = analyses.evolution.getSmallConstantMaxTripCount(plan.loop);
    std::int64_t privateBytes = 0;
    for (Instruction *array : plan.privates)
        privateBytes += variableBytes(array).value_or(0);
    const auto fits = [&](unsigned copies) {
        return copies <= mostCopies && (mostIterations == 0 || copies <= mostIterations) &&
               (copies == 2 ? copies * size <= kMostPairedInstructions
                            : copies * size <= kMostInterleavedInstructions && copies * model.registers() <= room &&
                                  copies * privateBytes <= kMostPrivateBytes);
    };
    const double leastGain = plan.merged.empty() ? kLeastGain : kLeastDivergentGain;
    const double alone = model.cyclesPerCopy(1);
    Factor best;
    for (unsigned copies = 2; alone > 0 && fits(copies); copies *= 2) {
        if (const double gain = alone / model.cyclesPerCopy(copies); gain >= leastGain * best.gain)
            best = {copies, gain};
    }
    return best;
}

} // namespace weft::transform::loops
