// split-foreach: runs the whole gangs of a `foreach` in a loop of their own, with every lane on.
//
//     for (i = begin; i < end; i += 8)              for (i = begin; i < wholeEnd; i += 8)  body(i, all on)
//         body(i, foreach_gang(lanes, i, ...))  =>  if (wholeEnd < end)                    body(wholeEnd, lanes)
//
// Codegen emits the body once, so what is decided before this pass, such as which products are fused, holds for the
// whole gangs and the tail alike. At -O0 the one masked loop stays.
#include "builtins/calls.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// The operands of `__ispc_foreach_gang`.
struct Gang {
    CallInst *call;

    Value *lanes() const { return call->getArgOperand(0); }
    Value *position() const { return call->getArgOperand(1); }
    Value *wholeEnd() const { return call->getArgOperand(2); }
    Value *end() const { return call->getArgOperand(3); }
    bool hasOneTail() const { return cast<ConstantInt>(call->getArgOperand(4))->isOne(); }

    void replaceWith(Value *mask) const {
        call->replaceAllUsesWith(mask);
        call->eraseFromParent();
    }
};

/// The loop of `gang`, unless its body never gets to the end.
Loop *loopOf(const Gang &gang, const LoopInfo &loops) {
    Loop *loop = loops.getLoopFor(gang.call->getParent());
    const auto *counter = dyn_cast<PHINode>(gang.position());
    return loop && counter && counter->getParent() == loop->getHeader() && loop->isRotatedForm() ? loop : nullptr;
}

/// Makes `backEdge` go round again only if `condition` holds.
void repeatWhile(BranchInst &backEdge, const BasicBlock *header, Value *condition) {
    if (backEdge.getSuccessor(0) != header)
        backEdge.swapSuccessors();
    backEdge.setCondition(condition);
}

void split(const Gang &whole, Loop &loop, LoopInfo &loops, DominatorTree &dominators) {
    prepareForVersioning(loop, loops, dominators);
    auto *counter = cast<PHINode>(whole.position());
    auto *backEdge = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
    IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
    Value *hasWhole =
        builder.CreateICmpSLT(counter->getIncomingValueForBlock(loop.getLoopPreheader()), whole.wholeEnd());
    Value *hasTail = builder.CreateICmpSLT(whole.wholeEnd(), whole.end());
    ValueToValueMapTy copies;
    versionLoop(loop, hasWhole, copies, loops, dominators);
    BasicBlock *exit = backEdge->getSuccessor(backEdge->getSuccessor(0) == loop.getHeader() ? 1 : 0);
    resumeInCopy(loop, {backEdge->getParent(), exit}, hasTail, copies, loops, dominators);

    builder.SetInsertPoint(backEdge);
    repeatWhile(*backEdge, loop.getHeader(),
                builder.CreateICmpSLT(counter->getIncomingValueForBlock(backEdge->getParent()), whole.wholeEnd()));

    const Gang partial{cast<CallInst>(copies[whole.call])};
    auto *tailCounter = cast<PHINode>(partial.position());
    auto *tailEdge = cast<BranchInst>(copies[backEdge]);
    keepLoopSmall(*tailEdge);
    if (whole.hasOneTail()) {
        repeatWhile(*tailEdge, tailCounter->getParent(), builder.getFalse());
        tailEdge->setMetadata(LLVMContext::MD_loop, nullptr);
        tailCounter->replaceAllUsesWith(whole.wholeEnd());
    } else {
        tailCounter->setIncomingValueForBlock(cast<BasicBlock>(copies[loop.getLoopPreheader()]), whole.wholeEnd());
    }
    partial.replaceWith(partial.lanes());
    whole.replaceWith(Constant::getAllOnesValue(whole.call->getType()));
}

} // namespace

bool splitForeach(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const bool pruned = EliminateUnreachableBlocks(function);
    if (pruned)
        analyses.invalidate(function, PreservedAnalyses::none());
    SmallVector<Gang> gangs;
    for (BasicBlock *block : post_order(&function))
        for (Instruction &instruction : *block)
            if (CallInst *call = asBuiltinCall(&instruction, Builtin::ForeachGang))
                gangs.push_back({call});
    // In this order an inner loop is split before the loop around it is copied.
    for (const Gang &gang : gangs) {
        LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
        if (Loop *loop = context.settings.optLevel > 0 ? loopOf(gang, loops) : nullptr)
            split(gang, *loop, loops, analyses.getResult<DominatorTreeAnalysis>(function));
        else
            gang.replaceWith(gang.lanes());
    }
    return pruned || !gangs.empty();
}

} // namespace weft::transform::loops
