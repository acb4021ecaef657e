// hoist-loads: reads before a loop what each iteration reads and none changes.
//
//     foreach (i) image->to[i] = image->from[min(i, image->width)]   =>   to = image->to; ...; foreach (i) to[i] = ...
//
// The pointers and sizes that a struct holds are then as good as parameters to the passes that version and widen loops.
// LICM would do this, but it also reorders the sums whose `nsw` the shapes rest on.
//
// It also moves a gather or a masked load out of a varying loop, with the mask of the lanes that enter. LICM cannot,
// since the mask changes.
#include "opt/analysis/access_alias.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// A budget for compile time.
constexpr unsigned kMostWrites = 32;

/// Whether `mask` is that of `loop`, and no lane that is off at first comes on later.
bool onlyLosesLanes(Value *mask, const Loop &loop, const KnownMasks &known) {
    auto *lanes = dyn_cast<PHINode>(mask);
    return lanes && lanes->getParent() == loop.getHeader() && loop.getLoopLatch() &&
           known.isSubset(lanes->getIncomingValueForBlock(loop.getLoopLatch()), lanes);
}

bool hoistFrom(Loop &loop, LoopInfo &loops, DominatorTree &dominators, AAResults &aliases, const KnownMasks &known) {
    SmallVector<Instruction *> writes;
    SmallVector<Instruction *> loads;
    for (BasicBlock *block : loop.blocks()) {
        const bool isAlwaysRun = runsInEachIteration(*block, loop, dominators);
        for (Instruction &instruction : *block) {
            if (instruction.mayWriteToMemory())
                writes.push_back(&instruction);
            if (!instruction.willReturn() || writes.size() > kMostWrites)
                return false;
            if (auto *load = dyn_cast<LoadInst>(&instruction);
                load && isAlwaysRun && load->isSimple() && load->getType()->isIntOrPtrTy())
                loads.push_back(load);
            else if (Value *mask = accessMask(&instruction);
                     mask && isAlwaysRun && !instruction.mayWriteToMemory() && onlyLosesLanes(mask, loop, known))
                loads.push_back(&instruction);
        }
    }
    bool changed = false;
    if (!loads.empty() && !loop.getLoopPreheader())
        changed = InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false) != nullptr;
    for (Instruction *load : loads) {
        const std::optional<MemoryLocation> place = accessedMemory(*load);
        const auto changes = [&](Instruction *write) {
            return !place || isModSet(aliases.getModRefInfo(write, place));
        };
        if (!loop.getLoopPreheader() || !loop.makeLoopInvariant(addressUse(*load), changed) || any_of(writes, changes))
            continue;
        if (Value *mask = accessMask(load))
            load->replaceUsesOfWith(mask, cast<PHINode>(mask)->getIncomingValueForBlock(loop.getLoopPreheader()));
        load->moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
        changed = true;
    }
    return changed;
}

} // namespace

bool hoistLoads(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    bool changed = false;
    for (const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder(); Loop *loop : reverse(outerFirst))
        changed |= hoistFrom(*loop, loops, analyses.getResult<DominatorTreeAnalysis>(function),
                             analyses.getResult<AAManager>(function), get<KnownMasks>(function, analyses));
    return changed;
}

} // namespace weft::transform::memory
