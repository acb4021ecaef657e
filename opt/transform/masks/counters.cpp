// split-counters: gives a varying loop counter a twin that is the same in all lanes, for use inside the loop.
//
//     i = phi [0], [blend(m, i + 1, i)]            i = phi [0], [blend(m, i + 1, i)]
//     gather(a + i, m)                      =>     k = phi [0], [k + 1]
//                                                  gather(a + k, m)
//
// The blend stays because the count is read after the loop. But the lanes that are still in the loop have all taken the
// same steps, so in them the two agree.
#include "opt/analysis/demanded_lanes.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(CounterSplit, Remark, "inside the loop this varying counter is treated as uniform");

/// `phi` is `start` at first, and then `blend(m, step, phi)`. `lanes` only ever loses lanes, and keeps within `m`.
struct Counter {
    PHINode *phi;
    Value *start;
    BinaryOperator *step;
    Instruction *blend;
    PHINode *lanes;
};

/// What `next` is unless a branch skips the step, which it does only when no lane of its mask is on.
std::pair<Value *, std::optional<AnyBranch>> lookPastSkip(Value *next, const PHINode &counter) {
    auto *join = dyn_cast<PHINode>(next);
    if (!join || join->getNumIncomingValues() != 2)
        return {next, std::nullopt};
    const unsigned skipped = join->getIncomingValue(0) == &counter ? 0 : 1;
    const std::optional<AnyBranch> branch = matchAnyBranch(join->getIncomingBlock(skipped)->getTerminator());
    if (join->getIncomingValue(skipped) != &counter || !branch || branch->ifNone != join->getParent() ||
        branch->ifAny == branch->ifNone)
        return {next, std::nullopt};
    return {join->getIncomingValue(1 - skipped), branch};
}

std::optional<Counter> matchCounter(PHINode &phi, BasicBlock *before, BasicBlock *latch, const KnownMasks &known) {
    const auto [next, skip] = lookPastSkip(phi.getIncomingValueForBlock(latch), phi);
    const std::optional<Blend> blend = matchBlend(next);
    auto *step = blend ? dyn_cast<BinaryOperator>(blend->on) : nullptr;
    if (!step || blend->off != &phi || step->getOperand(0) != &phi || step->isIntDivRem() ||
        !getSplatValue(step->getOperand(1)) || (skip && !isa<Constant>(step->getOperand(1))))
        return std::nullopt;
    for (PHINode &lanes : phi.getParent()->phis()) {
        Value *staying = lanes.getIncomingValueForBlock(latch);
        if (lanes.getType() != blend->mask->getType() || !known.isSubset(staying, blend->mask) ||
            !known.isSubset(staying, &lanes) || (skip && !known.isSubset(staying, skip->mask)))
            continue;
        Value *start = phi.getIncomingValueForBlock(before);
        if (const std::optional<Blend> set = matchBlend(start);
            set && known.isSubset(lanes.getIncomingValueForBlock(before), set->mask))
            start = set->on;
        if (getSplatValue(start))
            return Counter{&phi, start, step, cast<Instruction>(next), &lanes};
    }
    return std::nullopt;
}

bool split(const Counter &counter, BasicBlock *before, BasicBlock *latch, DemandedLanes &demanded) {
    SmallVector<Use *> inside;
    for (Use &use : counter.phi->uses())
        if (use.getUser() != counter.step && use.getUser() != counter.blend && demanded.areOnlyIn(use, counter.lanes))
            inside.push_back(&use);
    if (inside.empty())
        return false;
    PHINode *twin = PHINode::Create(counter.phi->getType(), 2, counter.phi->getName(), counter.phi->getIterator());
    Instruction *step = counter.step->clone();
    step->insertBefore(latch->getTerminator()->getIterator());
    step->setOperand(0, twin);
    twin->addIncoming(counter.start, before);
    twin->addIncoming(step, latch);
    for (Use *use : inside)
        use->set(twin);
    return true;
}

} // namespace

bool splitCounters(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    bool changed = false;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        BasicBlock *before = nullptr;
        BasicBlock *latch = nullptr;
        if (!loop->getIncomingAndBackEdge(before, latch))
            continue;
        for (PHINode &phi : loop->getHeader()->phis()) {
            const std::optional<Counter> counter = matchCounter(phi, before, latch, known);
            DemandedLanes demanded(known, dominators);
            if (!counter || !split(*counter, before, latch, demanded))
                continue;
            context.remark(*counter->step, CounterSplit);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::transform::masks
