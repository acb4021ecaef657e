#include "opt/ir/control_flow.h"

#include "builtins/calls.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::ir {

using namespace llvm;

bool isBiased(const Instruction &branch) {
    constexpr std::uint64_t kOdds = 50;
    SmallVector<std::uint32_t, 2> weights;
    return extractBranchWeights(branch, weights) && weights.size() == 2 &&
           std::max(weights[0], weights[1]) >= kOdds * std::min(weights[0], weights[1]);
}

bool isRareBlock(const BasicBlock &block) {
    const BasicBlock *above = block.getSinglePredecessor();
    SmallVector<std::uint32_t, 2> weights;
    return above && isBiased(*above->getTerminator()) && extractBranchWeights(*above->getTerminator(), weights) &&
           above->getTerminator()->getSuccessor(weights[0] < weights[1] ? 0 : 1) == &block;
}

MDNode *likelyWeights(LLVMContext &context, bool isFirst) {
    return isFirst ? MDBuilder(context).createLikelyBranchWeights() : MDBuilder(context).createUnlikelyBranchWeights();
}

bool isScalarCode(const Loop &loop) {
    const auto isScalar = [](const Instruction &instruction) {
        const auto isVector = [](const Value *value) { return value->getType()->isVectorTy(); };
        // The builtins that are left by now work on tiles and matrices.
        return !isVector(&instruction) && none_of(instruction.operand_values(), isVector) && !builtinOf(&instruction);
    };
    return all_of(loop.blocks(),
                  [&](const BasicBlock *block) { return isRareBlock(*block) || all_of(*block, isScalar); });
}

bool runsInEachIteration(const BasicBlock &block, const Loop &loop, const DominatorTree &dominators) {
    return all_of(loop.blocks(), [&](const BasicBlock *other) {
        return dominators.dominates(&block, other) || !(loop.isLoopLatch(other) || loop.isLoopExiting(other));
    });
}

unsigned sizeOf(const Loop &loop) {
    unsigned size = 0;
    for (const BasicBlock *block : loop.blocks())
        size += block->size();
    return size;
}

void keepLoopSmall(Instruction &backEdge) {
    LLVMContext &context = backEdge.getContext();
    MDNode *noUnrolling = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
    backEdge.setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(context, nullptr, {}, noUnrolling));
}

bool holdsAny(const Loop &loop, function_ref<bool(const Instruction &)> isWanted) {
    return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, isWanted); });
}

Value *selectWithoutBranch(IRBuilderBase &builder, Value *condition, Value *ifTrue, Value *ifFalse) {
    Value *result = builder.CreateSelect(condition, ifTrue, ifFalse);
    if (auto *select = dyn_cast<SelectInst>(result))
        select->setMetadata(LLVMContext::MD_unpredictable, MDBuilder(builder.getContext()).createUnpredictable());
    return result;
}

SmallVector<Value *, 2> emitUnless(IRBuilderBase &builder, Value *holds, ArrayRef<Value *> usual,
                                   function_ref<SmallVector<Value *, 2>()> emitOther) {
    Instruction *after = &*builder.GetInsertPoint();
    BasicBlock *head = builder.GetInsertBlock();
    Instruction *otherEnd =
        SplitBlockAndInsertIfElse(holds, after, /*Unreachable=*/false, likelyWeights(builder.getContext()));
    builder.SetInsertPoint(otherEnd);
    SmallVector<Value *, 2> results = emitOther();
    builder.SetInsertPoint(after);
    for (auto [result, first] : zip_equal(results, usual)) {
        PHINode *either = builder.CreatePHI(first->getType(), 2);
        either->addIncoming(first, head);
        either->addIncoming(result, otherEnd->getParent());
        result = either;
    }
    return results;
}

} // namespace weft::ir
