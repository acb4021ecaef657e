// unswitch-masks: below AVX-512, gives a small loop that stores under a fixed mask a copy for when every lane is on.
//
//     for (k) masked_store(p + k, v, m)   =>   if (all(m)) for (k) masked_store(p + k, v, m)
//                                              else        for (k) masked_store(p + k, v, m)
//
// fold-masks then makes the first copy plain. Masked stores are slow there, and a later load must wait for each.
#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopUnswitched, Remark, "this loop has a copy without masks, for when every lane is on");

/// A mask from outside `loop` that it stores under, unless the loop is too large to copy.
Value *fixedStoreMask(const Loop &loop) {
    if (!canVersion(loop))
        return nullptr;
    for (const BasicBlock *block : loop.blocks())
        for (const Instruction &instruction : *block)
            if (Value *mask = instruction.mayWriteToMemory() ? accessMask(&instruction) : nullptr;
                mask && !isa<Constant>(mask) && loop.isLoopInvariant(mask))
                return mask;
    return nullptr;
}

/// Whether `mask` lies within the tail of a `foreach`, where some lane is always off.
bool isInTail(Value *mask) {
    while (!prefixLength(mask)) {
        const auto parts = splitIntersection(mask);
        if (!parts || parts->first.inverted)
            return false;
        mask = parts->first.mask;
    }
    return true;
}

/// The outermost loops that are worth copying.
SmallVector<Loop *> chooseLoops(const LoopInfo &loops) {
    SmallVector<Loop *> chosen;
    for (SmallVector<Loop *> waiting(loops.begin(), loops.end()); !waiting.empty();) {
        Loop *loop = waiting.pop_back_val();
        if (Value *mask = fixedStoreMask(*loop); mask && !isInTail(mask))
            chosen.push_back(loop);
        else
            waiting.append(loop->begin(), loop->end());
    }
    return chosen;
}

} // namespace

bool unswitchMasks(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.target.hasMaskRegisters() || function.hasOptSize())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    const SmallVector<Loop *> chosen = chooseLoops(loops);
    for (Loop *loop : chosen) {
        context.remark(*loop->getHeader()->getTerminator(), LoopUnswitched);
        Value *mask = fixedStoreMask(*loop);
        prepareForVersioning(*loop, loops, dominators);
        IRBuilder<> builder(loop->getLoopPreheader()->getTerminator());
        ValueToValueMapTy copies;
        versionLoop(*loop, createAllTest(builder, mask), copies, loops, dominators);
    }
    return !chosen.empty();
}

} // namespace weft::transform::masks
