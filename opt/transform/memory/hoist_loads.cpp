// hoist-loads: reads before a loop the scalars that each iteration reads and none changes.
//
//     foreach (i) image->to[i] = image->from[min(i, image->width)]   =>   to = image->to; ...; foreach (i) to[i] = ...
//
// The pointers and sizes that a struct holds are then as good as parameters to the passes that version and widen loops.
// LICM would do this, but it also reorders the sums whose `nsw` the shapes rest on.
#include "opt/ir/control_flow.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// A budget for compile time.
constexpr unsigned kMostWrites = 32;

bool hoistFrom(Loop &loop, LoopInfo &loops, DominatorTree &dominators, AAResults &aliases) {
    SmallVector<Instruction *> writes;
    SmallVector<LoadInst *> loads;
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
        }
    }
    bool changed = false;
    if (!loads.empty() && !loop.getLoopPreheader())
        changed = InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false) != nullptr;
    for (LoadInst *load : loads) {
        const auto changes = [&](Instruction *write) {
            return isModSet(aliases.getModRefInfo(write, MemoryLocation::get(load)));
        };
        if (loop.getLoopPreheader() && loop.makeLoopInvariant(load->getPointerOperand(), changed) &&
            none_of(writes, changes)) {
            load->moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
            changed = true;
        }
    }
    return changed;
}

} // namespace

bool hoistLoads(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    bool changed = false;
    for (const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder(); Loop *loop : reverse(outerFirst))
        changed |= hoistFrom(*loop, loops, analyses.getResult<DominatorTreeAnalysis>(function),
                             analyses.getResult<AAManager>(function));
    return changed;
}

} // namespace weft::transform::memory
