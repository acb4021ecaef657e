#include "opt/transform/versioning.h"

#include "opt/ir/control_flow.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform {

using namespace llvm;

namespace {

/// The budget for compile time and code size: the most instructions that are copied, of an innermost loop and of a
/// nest, and to let one more access share a test.
constexpr unsigned kMostInInnermost = 600;
constexpr unsigned kMostInNest = 200;
constexpr unsigned kMostInGap = 48;

} // namespace

bool canVersion(const Loop &loop) {
    return sizeOf(loop) <= (loop.isInnermost() ? kMostInInnermost : kMostInNest);
}

void prepareForVersioning(Loop &loop, LoopInfo &loops, DominatorTree &dominators) {
    if (!loop.getLoopPreheader())
        InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
    formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
    formLCSSARecursively(loop, dominators, &loops, /*SE=*/nullptr);
}

void addIncomingCopies(BasicBlock &to, BasicBlock &from, ValueToValueMapTy &copies) {
    for (PHINode &phi : to.phis()) {
        Value *value = phi.getIncomingValueForBlock(&from);
        Value *copy = copies.lookup(value);
        phi.addIncoming(copy ? copy : value, cast<BasicBlock>(copies[&from]));
    }
}

BranchInst *versionLoop(Loop &loop, Value *test, ValueToValueMapTy &copies, LoopInfo &loops,
                        DominatorTree &dominators) {
    BasicBlock *head = loop.getLoopPreheader();
    BasicBlock *preheader = SplitBlock(head, head->getTerminator(), &dominators, &loops);
    SmallVector<BasicBlock *> blocks;
    cloneLoopWithPreheader(preheader, head, &loop, copies, ".copy", &loops, &dominators, blocks);
    remapInstructionsInBlocks(blocks, copies);
    // The copy is the less usual version, so it goes after the original.
    BasicBlock *last = loop.getLoopLatch() ? loop.getLoopLatch() : loop.getHeader();
    for (BasicBlock *block : blocks)
        block->moveAfter(std::exchange(last, block));

    BranchInst *branch = BranchInst::Create(preheader, cast<BasicBlock>(copies[preheader]), test);
    ReplaceInstWithInst(head->getTerminator(), branch);

    SmallVector<Loop::Edge> exits;
    loop.getExitEdges(exits);
    SmallSetVector<Loop::Edge, 4> newEdges;
    for (const auto &[from, to] : exits) {
        addIncomingCopies(*to, *from, copies);
        newEdges.insert({cast<BasicBlock>(copies[from]), to});
    }
    SmallVector<DominatorTree::UpdateType> updates;
    for (const auto &[from, to] : newEdges)
        updates.emplace_back(DominatorTree::Insert, from, to);
    dominators.applyUpdates(updates);
    return branch;
}

void resumeInCopy(Loop &loop, Loop::Edge exit, Value *goesOn, ValueToValueMapTy &copies, LoopInfo &loops,
                  DominatorTree &dominators) {
    const auto [from, to] = exit;
    BasicBlock *rest = SplitEdge(from, to, &dominators, &loops, nullptr, "rest");
    auto *entry = cast<BasicBlock>(copies[loop.getLoopPreheader()]);
    BasicBlock *head = entry->getSinglePredecessor();
    ReplaceInstWithInst(rest->getTerminator(), BranchInst::Create(entry, to, goesOn));
    dominators.insertEdge(rest, entry);
    for (PHINode &phi : loop.getHeader()->phis()) {
        PHINode *resumed = PHINode::Create(phi.getType(), 2, phi.getName(), entry->begin());
        resumed->addIncoming(phi.getIncomingValueForBlock(loop.getLoopPreheader()), head);
        resumed->addIncoming(from == loop.getLoopLatch() ? phi.getIncomingValueForBlock(from) : &phi, rest);
        cast<PHINode>(copies[&phi])->setIncomingValueForBlock(entry, resumed);
    }
}

bool canExtendRun(Instruction *from, Instruction *to) {
    unsigned count = 0;
    for (Instruction &between : make_range(from->getIterator(), to->getIterator()))
        if (++count > kMostInGap || isa<AllocaInst>(between) ||
            (isa<CallInst>(between) && !Access::of(&between) && between.mayHaveSideEffects()))
            return false;
    return true;
}

BranchInst *versionRun(Instruction &first, Instruction &last, Value *test, ValueToValueMapTy &copies) {
    BasicBlock *head = first.getParent();
    BasicBlock *rest = head->splitBasicBlock(last.getNextNode());
    BasicBlock *fast = head->splitBasicBlock(&first, "usual");
    BasicBlock *slow = CloneBasicBlock(fast, copies, ".copy", head->getParent());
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

void versionAccesses(ArrayRef<Access> accesses, Value *test) {
    ValueToValueMapTy copies;
    versionRun(*accesses.front().call, *accesses.back().call, test, copies)
        ->setMetadata(LLVMContext::MD_prof, likelyWeights(test->getContext()));
    for (const Access &access : accesses)
        Access::of(copies[access.call])->markRare();
}

} // namespace weft::transform
