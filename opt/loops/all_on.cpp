// unswitch-masks: below AVX-512, gives a small loop that stores under a fixed mask a copy for when every lane is on.
//
//     for (k) masked_store(p + k, v, m)   =>   if (all(m)) for (k) masked_store(p + k, v, m)
//                                              else        for (k) masked_store(p + k, v, m)
//
// fold-masks then makes the first copy plain. Masked stores are slow there, and a later load must wait for each.
#include "opt/loops/passes.h"
#include "opt/masks/known_mask.h"
#include "opt/masks/mask_ir.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopUnswitched, Remark, "this loop has a copy without masks, for when every lane is on");

constexpr size_t kMostInstructions = 200;

/// A mask from outside `loop` that it stores under, unless the loop is too large to copy.
Value *fixedStoreMask(const Loop &loop) {
    Value *found = nullptr;
    size_t size = 0;
    for (const BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block) {
            if (++size > kMostInstructions)
                return nullptr;
            Value *mask = instruction.mayWriteToMemory() ? accessMask(&instruction) : nullptr;
            if (mask && !isa<Constant>(mask) && loop.isLoopInvariant(mask))
                found = mask;
        }
    }
    return found;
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

void unswitch(Loop &loop, LoopInfo &loops, DominatorTree &dominators) {
    Value *mask = fixedStoreMask(loop);
    SmallVector<BasicBlock *> exits;
    loop.getUniqueExitBlocks(exits);
    BasicBlock *test = loop.getLoopPreheader();
    BasicBlock *partial = SplitBlock(test, test->getTerminator(), &dominators, &loops);

    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    cloneLoopWithPreheader(partial, test, &loop, copies, ".all", &loops, &dominators, blocks);
    remapInstructionsInBlocks(blocks, copies);
    for (BasicBlock *exit : exits) {
        for (PHINode &phi : exit->phis()) {
            for (unsigned index = 0, count = phi.getNumIncomingValues(); index < count; ++index) {
                Value *copy = copies.lookup(phi.getIncomingValue(index));
                phi.addIncoming(copy ? copy : phi.getIncomingValue(index),
                                cast<BasicBlock>(copies[phi.getIncomingBlock(index)]));
            }
        }
    }
    IRBuilder<> builder(test->getTerminator());
    Value *isPartial = createAnyTest(builder, builder.CreateNot(mask));
    ReplaceInstWithInst(test->getTerminator(),
                        BranchInst::Create(partial, cast<BasicBlock>(copies[partial]), isPartial));
}

} // namespace

bool unswitchMasks(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.target.maskBits == 1 || function.hasOptSize())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    if (chooseLoops(loops).empty())
        return false;
    for (Loop *outermost : SmallVector<Loop *>(loops.begin(), loops.end()))
        simplifyLoop(outermost, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
    for (Loop *outermost : loops)
        formLCSSARecursively(*outermost, dominators, &loops, /*SE=*/nullptr);
    for (Loop *loop : chooseLoops(loops)) {
        if (context.settings.remarks)
            context.report(*loop->getLoopLatch()->getTerminator(), LoopUnswitched);
        unswitch(*loop, loops, dominators);
    }
    return true;
}

} // namespace weft
