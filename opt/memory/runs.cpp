#include "opt/memory/runs.h"

#include "opt/memory/access.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft {

using namespace llvm;

namespace {

/// The most instructions that are duplicated to let one more access share a test.
constexpr unsigned kMaxGap = 48;

} // namespace

bool isCheaplyDuplicated(Instruction *from, Instruction *to) {
    unsigned count = 0;
    for (Instruction &between : make_range(from->getIterator(), to->getIterator()))
        if (++count > kMaxGap || isa<AllocaInst>(between) ||
            (isa<CallInst>(between) && !Access::of(&between) && between.mayHaveSideEffects()))
            return false;
    return true;
}

BranchInst *duplicateRun(Instruction &first, Instruction &last, Value *test, ValueToValueMapTy &copies) {
    BasicBlock *head = first.getParent();
    BasicBlock *rest = head->splitBasicBlock(last.getNextNode());
    BasicBlock *fast = head->splitBasicBlock(&first, "interior");
    BasicBlock *slow = CloneBasicBlock(fast, copies, ".edge", head->getParent());
    remapInstructionsInBlocks({slow}, copies);
    BranchInst *branch = BranchInst::Create(fast, slow, test);
    ReplaceInstWithInst(head->getTerminator(), branch);

    for (Instruction &original : *fast) {
        if (!original.isUsedOutsideOfBlock(fast))
            continue;
        PHINode *merged = PHINode::Create(original.getType(), 2, "", rest->begin());
        original.replaceUsesOutsideBlock(merged, fast);
        merged->addIncoming(&original, fast);
        merged->addIncoming(copies[&original], slow);
    }
    return branch;
}

} // namespace weft
