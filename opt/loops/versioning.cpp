#include "opt/loops/versioning.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft {

using namespace llvm;

namespace {

/// The budget for compile time and code size: the most instructions that are copied, of an innermost loop and of a
/// nest.
constexpr unsigned kMostInInnermost = 600;
constexpr unsigned kMostInNest = 200;

} // namespace

unsigned sizeOf(const Loop &loop) {
    unsigned size = 0;
    for (const BasicBlock *block : loop.blocks())
        size += block->size();
    return size;
}

bool canVersion(const Loop &loop) {
    return sizeOf(loop) <= (loop.isInnermost() ? kMostInInnermost : kMostInNest);
}

void keepLoopSmall(Instruction &backEdge) {
    LLVMContext &context = backEdge.getContext();
    MDNode *noUnrolling = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
    backEdge.setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(context, nullptr, {}, noUnrolling));
}

void prepareForVersioning(Loop &loop, LoopInfo &loops, DominatorTree &dominators) {
    if (!loop.getLoopPreheader())
        InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
    formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
    formLCSSARecursively(loop, dominators, &loops, /*SE=*/nullptr);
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
        auto *copiedFrom = cast<BasicBlock>(copies[from]);
        for (PHINode &phi : to->phis()) {
            Value *value = phi.getIncomingValueForBlock(from);
            Value *copy = copies.lookup(value);
            phi.addIncoming(copy ? copy : value, copiedFrom);
        }
        newEdges.insert({copiedFrom, to});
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

} // namespace weft
