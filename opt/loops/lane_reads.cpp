// spill-for-lanes: stores a vector once, before a loop that reads its lanes one by one.
//
//     loop: extractelement v, lane   =>   store v to slot
//                                         loop: load slot[lane]
//
// The back end reads a variable lane through memory too, but stores the vector on every turn and waits for that store.
// `foreach_active` and `foreach_unique` are such loops.
#include "opt/loops/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

namespace {

bool readsVariableLane(const ExtractElementInst &read) {
    const auto *type = cast<FixedVectorType>(read.getVectorOperandType());
    return !isa<Constant>(read.getIndexOperand()) && isPowerOf2_32(type->getNumElements()) &&
           read.getDataLayout().getTypeAllocSizeInBits(read.getType()) ==
               read.getDataLayout().getTypeSizeInBits(read.getType());
}

/// The outermost loop around `read` that does not change its vector, or null.
const Loop *loopToLeave(const ExtractElementInst &read, const LoopInfo &loops) {
    const Loop *found = nullptr;
    for (const Loop *loop = loops.getLoopFor(read.getParent()); loop && loop->isLoopInvariant(read.getVectorOperand());
         loop = loop->getParentLoop())
        found = loop;
    return found;
}

Value *spill(Value *vector, const Loop &loop, const DominatorTree &dominators) {
    BasicBlock &entry = loop.getHeader()->getParent()->getEntryBlock();
    Value *slot = IRBuilder<>(&entry, entry.begin()).CreateAlloca(vector->getType(), nullptr, "lanes");
    IRBuilder<>(dominators.getNode(loop.getHeader())->getIDom()->getBlock()->getTerminator()).CreateStore(vector, slot);
    return slot;
}

} // namespace

bool spillForLanes(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    DenseMap<std::pair<Value *, const Loop *>, Value *> slots;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *read = dyn_cast<ExtractElementInst>(&instruction);
        const Loop *loop =
            read && readsVariableLane(*read) ? loopToLeave(*read, analyses.getResult<LoopAnalysis>(function)) : nullptr;
        if (!loop)
            continue;
        Value *&slot = slots[{read->getVectorOperand(), loop}];
        if (!slot)
            slot = spill(read->getVectorOperand(), *loop, analyses.getResult<DominatorTreeAnalysis>(function));

        // Reading a lane that does not exist gives poison, and must not fault.
        IRBuilder<> builder(read);
        const unsigned lanes = cast<FixedVectorType>(read->getVectorOperandType())->getNumElements();
        Value *lane =
            builder.CreateAnd(builder.CreateZExtOrTrunc(read->getIndexOperand(), builder.getInt64Ty()), lanes - 1);
        read->replaceAllUsesWith(builder.CreateLoad(read->getType(), builder.CreateGEP(read->getType(), slot, lane)));
        read->eraseFromParent();
    }
    return !slots.empty();
}

} // namespace weft
