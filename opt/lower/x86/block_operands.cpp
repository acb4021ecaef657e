// The back end chooses instructions a block at a time, and first copies some operands to the blocks of their users.
// These passes correct its choice of which.
//
// sink-offsets: copies a constant offset to the masked access that uses it, where it becomes part of the address. LLVM
// does so only for plain accesses, and keeps each other sum in a register of its own, or spills it.
//
// keep-comparisons: with AVX-512, hands a mask from block to block in its register. LLVM would compare again in each
// block, which takes longer and keeps both vectors alive.
#include "opt/ir/masks.h"
#include "opt/lower/x86/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::lower::x86 {

using namespace llvm;

namespace {

Use *addressOfMasked(Instruction &instruction) {
    auto *access = dyn_cast<IntrinsicInst>(&instruction);
    switch (access ? access->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::masked_load:
        return &access->getArgOperandUse(0);
    case Intrinsic::masked_store:
        return &access->getArgOperandUse(1);
    default:
        return nullptr;
    }
}

} // namespace

bool sinkOffsets(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        for (Use *address = addressOfMasked(instruction); address;) {
            auto *offset = dyn_cast<GetElementPtrInst>(address->get());
            if (!offset || !offset->hasAllConstantIndices())
                break;
            if (offset->getParent() != instruction.getParent()) {
                offset = cast<GetElementPtrInst>(offset->clone());
                offset->insertBefore(cast<Instruction>(address->getUser())->getIterator());
                address->set(offset);
                changed = true;
            }
            address = &offset->getOperandUse(0);
        }
    }
    return changed;
}

bool keepComparisons(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (!context.target.hasMaskRegisters())
        return false;
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    bool changed = false;
    for (Instruction &comparison : instructions(function)) {
        if (!isa<CmpInst>(comparison) || !isMaskType(comparison.getType()) ||
            !comparison.isUsedOutsideOfBlock(comparison.getParent()))
            continue;
        // This copy is no comparison, and folds away when instructions are chosen.
        Instruction *copy = BinaryOperator::CreateXor(&comparison, Constant::getNullValue(comparison.getType()), "",
                                                      std::next(comparison.getIterator()));
        // There are too few mask registers to hold one all through a loop, where the comparison delays nothing anyway.
        comparison.replaceUsesWithIf(copy, [&](const Use &use) {
            const BasicBlock *block = cast<Instruction>(use.getUser())->getParent();
            const Loop *loop = loops.getLoopFor(block);
            return block != comparison.getParent() && (!loop || loop->contains(&comparison));
        });
        changed = true;
    }
    return changed;
}

} // namespace weft::lower::x86
