#include "opt/transform/loops/interleave_time.h"
#include "builtins/calls.h"
#include "opt/ir/control_flow.h"

#include <llvm/IR/IntrinsicInst.h>

#include <deque>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// Guesses: the iterations of a loop whose count is not known, and how many more the slowest of twice the lanes takes.
constexpr double kUsualIterations = 16;
constexpr double kLongerForEachDoubling = 0.1;
/// The same for a loop that gathers up to a count for each lane, as over the rows of a sparse matrix, whose lengths are
/// more skewed.
constexpr double kLongerOverData = 0.2;
/// A greater bound on a count only says what its type can hold.
constexpr unsigned kLongLoop = 1024;
/// The other registers hold constants, and what is fixed before the loop.
constexpr double kShareForValues = 0.8;
/// Copies gain nothing where gathers are the limit, and lose registers. So a gather is priced as on the slower cores.
constexpr double kGatherMargin = 1.25;

bool takesNans(const Reduction &reduction) {
    return !reduction.operation && CmpInst::isUnordered(reduction.predicate);
}

/// Scalar integer work has units of its own, and is mostly addressing that folds away.
bool isVectorWork(const Instruction &instruction) {
    const auto isVectorOrFloat = [](const Value *v) {
        return v->getType()->isVectorTy() || v->getType()->isFloatingPointTy();
    };
    return isVectorOrFloat(&instruction) || instruction.mayReadOrWriteMemory() ||
           any_of(instruction.operand_values(), isVectorOrFloat);
}

/// The copies of such a call run one after another.
bool isOpaqueCall(const Instruction &instruction) {
    return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) && !builtinOf(&instruction);
}

bool usesDivider(const Instruction &instruction) {
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    return intrinsic ? intrinsic->getIntrinsicID() == Intrinsic::sqrt : instruction.getOpcode() == Instruction::FDiv;
}

/// Whether nothing that `loop` reads decides how long it runs.
bool isCounted(const Loop &loop) {
    SmallVector<BasicBlock *> exiting;
    loop.getExitingBlocks(exiting);
    SmallSetVector<const Instruction *, 16> deciding;
    for (const BasicBlock *block : exiting)
        deciding.insert(block->getTerminator());
    for (size_t next = 0; next < deciding.size();)
        for (const Value *operand : deciding[next++]->operand_values())
            if (const auto *step = dyn_cast<Instruction>(operand); step && loop.contains(step))
                deciding.insert(step);
    return none_of(deciding, std::mem_fn(&Instruction::mayReadFromMemory));
}

} // namespace

class TimeModel::Core {
public:
    Core(const TimeModel &model, unsigned copies)
        : model(model), cpu(model.costs.model), copies(copies), ready(model.steps.size()) {}

    /// Runs enough iterations of `body` for them to settle, and returns the cycles that each then takes.
    double run(const Body &body, double iterations) {
        const double filling =
            body.hasInnerLoops ? 1 : 3 * std::ceil(cpu.lookAhead / std::max(body.slots * copies, 4.0));
        const unsigned half = std::max(1.0, std::min(filling, iterations / 2));
        double finishedHalf = 0;
        double issuedHalf = 0;
        for (unsigned number = 0; number < 2 * half; ++number) {
            if (number == half) {
                finishedHalf = finished + skipped;
                issuedHalf = issued + skipped;
            }
            for (const auto &part : body.parts)
                std::visit([&](const auto &which) { issue(which); }, part);
        }
        const double each = (std::max(finished - finishedHalf, issued - issuedHalf) + skipped) / half;
        skipped += (iterations - 2 * half) * each;
        return each;
    }

private:
    void issue(const std::unique_ptr<Body> &inner) {
        const bool waitsForOthers = inner->diverges && !inner->isInTurn;
        const double longer = inner->gathers && inner->isCounted ? kLongerOverData : kLongerForEachDoubling;
        run(*inner, inner->iterations * (waitsForOthers ? 1 + longer * Log2_32(copies) : 1));
        if (inner->diverges)
            issued = finished += cpu.misprediction * (inner->isInTurn ? copies : 1);
    }

    void issue(unsigned number) {
        const Step &step = (model.steps.begin() + number)->second;
        const unsigned times = step.isPerCopy ? copies : 1;
        // The share of the values that have no register, and are stored and loaded again.
        const double needed = step.live * (step.isInTurn ? 1 : copies);
        const double spilled =
            step.timing.cost > 0 ? std::max(0.0, 1 - kShareForValues * model.costs.can.vectorRegisters / needed) : 0;
        const double slots = (step.timing.cost + spilled) * times;
        const double entries = step.entries * times;
        for (; !window.empty() && occupied + entries > cpu.lookAhead; window.pop_front()) {
            occupied -= window.front().first;
            issued = std::max(issued, window.front().second);
        }
        double start = issued;
        issued += slots / cpu.slotsPerCycle;
        for (const unsigned operand : step.operands)
            start = std::max(start, ready[operand]);
        ready[number] = start + (step.timing.latency + spilled) * (step.isInTurn ? copies : 1);
        if (step.dividing > 0) {
            divided = std::max(divided, issued) + step.dividing * times / cpu.slotsPerCycle;
            ready[number] = std::max(ready[number], divided);
        }
        finished = std::max({finished, ready[number], issued});
        window.emplace_back(entries, ready[number]);
        occupied += entries;
    }

    const TimeModel &model;
    const CpuModel &cpu;
    const unsigned copies;
    /// When each step last gave its result.
    std::vector<double> ready;
    /// The entries that each step in flight takes, and when it finishes.
    std::deque<std::pair<double, double>> window;
    double occupied = 0;
    /// Times: of the last issue, of the divider's last work, of the last result, and of the iterations that were not
    /// run.
    double issued = 0, divided = 0, finished = 0, skipped = 0;
};

TimeModel::TimeModel(const Interleaving &plan, const LoopAnalyses &analyses, const Costs &costs)
    : plan(plan), analyses(analyses), costs(costs) {
    for (const BasicBlock *block : plan.blocks) {
        const BasicBlock *above = analyses.dominators.getNode(block)->getIDom()->getBlock();
        if (block != plan.loop->getHeader() && (rare.contains(above) || isRareBlock(*block)))
            rare.insert(block);
    }
    for (const SeparateRegion &region : plan.regions) {
        double slots = 0;
        for (const BasicBlock *block : region.blocks)
            for (const Instruction &instruction : *block)
                slots += rare.contains(block)                 ? 0
                         : analyses.loops.isLoopHeader(block) ? HUGE_VAL
                                                              : costs.of(instruction).cost;
        // The core overlaps the copies of a short region by itself.
        if (slots > costs.model.lookAhead / 2)
            inTurn.insert_range(region.blocks);
    }
    whole = describe(*plan.loop);
    for (auto &[instruction, step] : steps) {
        // Counters are known early, and the chain through the carried phis is measured by itself.
        if (plan.serial.contains(instruction) ||
            (isa<PHINode>(instruction) && instruction->getParent() == plan.loop->getHeader()))
            continue;
        for (const Value *operand : instruction->operand_values())
            if (const auto *found = steps.find(dyn_cast<Instruction>(operand));
                found != steps.end() && found->second.isPerCopy)
                step.operands.push_back(found - steps.begin());
    }
    carried = measureRecurrence([&](const Instruction *step) { return plan.serial.contains(step); });
    // Copies of a minimum that takes NaNs add tests, so they must gain even where its chain is shortest.
    if (!plan.reductions.empty() && all_of(plan.reductions, takesNans))
        carried = std::min(carried, costs.model.leastMinimumLatency);
}

TimeModel::Body TimeModel::describe(const Loop &loop) {
    Body body;
    const unsigned most = analyses.evolution.getSmallConstantMaxTripCount(&loop);
    body.iterations = most != 0 && most < kLongLoop ? most : kUsualIterations;
    body.isCounted = isCounted(loop);
    body.isInTurn = plan.inRegion.contains(loop.getHeader());
    SmallVector<const Instruction *, 0> work;
    for (BasicBlock *block : plan.blocks) {
        const Loop *own = analyses.loops.getLoopFor(block);
        if (rare.contains(block))
            continue;
        if (own->getHeader() == block && own->getParentLoop() == &loop) {
            body.parts.emplace_back(std::make_unique<Body>(describe(*own)));
            body.hasInnerLoops = true;
        }
        if (own != &loop)
            continue;
        for (const Instruction &instruction : *block) {
            Timing timing = costs.of(instruction);
            if (isa<SwitchInst>(instruction))
                timing.cost = 2 * costs.model.branch;
            else if (!isVectorWork(instruction))
                timing.cost = 0;
            const double dividing =
                usesDivider(instruction) ? std::exchange(timing.cost, costs.registersFor(instruction.getType())) : 0;
            const bool isMerged = instruction.isTerminator() && plan.merged.contains(block);
            const bool isOnLanes =
                instruction.isTerminator() && plan.perCopy.contains(&instruction) && instruction.getNumSuccessors() > 1;
            if (isOnLanes && loop.isLoopExiting(block) && &loop != plan.loop)
                body.diverges = true;
            else if (isOnLanes && !isBiased(instruction) && block != plan.loop->getLoopLatch())
                timing.cost = costs.model.branch / 2;
            body.parts.emplace_back(static_cast<unsigned>(steps.size()));
            // A load mostly becomes an operand of its user.
            const double entries = isa<LoadInst>(instruction) ? timing.cost * 0.5 : timing.cost;
            if (const std::optional<Access> access = Access::of(const_cast<Instruction *>(&instruction));
                access && access->isIndexed()) {
                timing.cost *= kGatherMargin;
                body.gathers = true;
            }
            body.slots += entries;
            steps[&instruction] = {.timing = timing,
                                   .entries = entries,
                                   .dividing = dividing,
                                   .isPerCopy = plan.perCopy.contains(&instruction) && !isMerged,
                                   .isInTurn = inTurn.contains(block) || isOpaqueCall(instruction)};
            work.push_back(&instruction);
        }
    }
    countRegisters(loop, work);
    return body;
}

/// Values from outside the loop can be read from memory.
void TimeModel::countRegisters(const Loop &loop, ArrayRef<const Instruction *> work) {
    SmallPtrSet<const Value *, 32> live;
    unsigned now = 0;
    const auto keep = [&](const Value *value) {
        const auto *definition = dyn_cast<Instruction>(value);
        if (plan.perCopy.contains(value) && !plan.serial.contains(value) && !rare.contains(definition->getParent()) &&
            analyses.loops.getLoopFor(definition->getParent()) == &loop && live.insert(value).second)
            now += costs.registersFor(value->getType());
    };
    for (const PHINode &phi : loop.getHeader()->phis())
        keep(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    for (const Instruction *instruction : reverse(work)) {
        steps[instruction].live = now;
        if (loop.isInnermost() && !plan.inRegion.contains(loop.getHeader()))
            mostRegisters = std::max(mostRegisters, now);
        if (live.erase(instruction))
            now -= costs.registersFor(instruction->getType());
        if (!isa<PHINode>(instruction))
            for_each(instruction->operand_values(), keep);
        else if (instruction->getParent() != loop.getHeader())
            keep(instruction->getOperand(0));
    }
}

/// What each iteration adds to the longest chain among the instructions that `counts`. A chain may run through several
/// phis, so that is measured once it has settled.
double TimeModel::measureRecurrence(function_ref<bool(const Instruction *)> counts) const {
    constexpr unsigned kIterations = 5;
    DenseMap<const Value *, double> ready;
    double added = 0;
    for (unsigned number = 1; number <= kIterations; ++number) {
        added = 0;
        for (const auto &[instruction, step] : steps) {
            if (!counts(instruction))
                continue;
            double start = 0;
            for (const Value *operand : instruction->operand_values())
                start = std::max(start, ready.lookup(operand));
            const double end = start + step.timing.latency;
            added = std::max(added, end - std::exchange(ready[instruction], end));
        }
    }
    return added;
}

bool TimeModel::hasSomethingToHide() const {
    return !whole.hasInnerLoops || any_of(make_first_range(steps), IsaPred<SwitchInst>) ||
           whole.slots >= costs.model.lookAhead ||
           measureRecurrence([&](const Instruction *step) {
               return plan.perCopy.contains(step) && !plan.inRegion.contains(step->getParent()) &&
                      analyses.loops.getLoopFor(step->getParent())->isInnermost();
           }) > 1;
}

double TimeModel::cyclesPerCopy(unsigned copies) const {
    // A choice that takes NaNs tests each pair of terms for one, and marks the total.
    const double nanTests = copies == 1 ? 0 : count_if(plan.reductions, takesNans) * copies / costs.model.slotsPerCycle;
    return std::max(Core(*this, copies).run(whole, kLongLoop) + nanTests,
                    carried * (plan.reductions.empty() ? copies : 1)) /
           copies;
}

} // namespace weft::transform::loops
