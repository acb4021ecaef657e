// sink-addresses: gives the gathers and scatters after the test of a loop their own copy of the addresses in that test.
//
//     test: p = tree + 8*k; m = gather(p) >= 0          test: p = tree + 8*k; m = gather(p) >= 0
//     body: gather(p + 4, m)                       =>   body: gather(tree + 8*k + 4, m)
//
// Rotating the loop would otherwise leave a phi of 64-bit pointers, in which neither the base nor the index is seen.
#include "opt/ir/access.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

bool sink(Use &use, const LoopInfo &loops) {
    auto *step = dyn_cast<Instruction>(use);
    if (!isa_and_nonnull<GetElementPtrInst, SExtInst, ZExtInst>(step) || !step->getType()->isVectorTy())
        return false;
    auto *user = cast<Instruction>(use.getUser());
    const BasicBlock *block = step->getParent();
    bool changed = false;
    if (block != user->getParent() && loops.isLoopHeader(block) && !loops.getLoopFor(block)->isRotatedForm()) {
        step = step->clone();
        step->insertBefore(user->getIterator());
        use.set(step);
        changed = true;
    }
    for (Use &operand : step->operands())
        changed |= sink(operand, loops);
    return changed;
}

} // namespace

bool sinkAddresses(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    bool changed = false;
    for (const Access &access : indexedAccessesOf(function))
        changed |= sink(access.call->getOperandUse(0), analyses.getResult<LoopAnalysis>(function));
    return changed;
}

} // namespace weft::transform::memory
