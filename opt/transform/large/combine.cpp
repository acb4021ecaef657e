// combine: LLVM's InstCombine, with fences across the long chains that `else if` makes.
//
// InstCombine follows a mask back through every `and` before it, and sets each comparison of a uniform value against
// every branch on that value. Both take time that grows with the square of the chain. A fence is a copy that it cannot
// see through, and is taken out again afterwards.
#include "opt/analysis/registry.h"
#include "opt/transform/large/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>

namespace weft::transform::large {

using namespace llvm;

namespace {

constexpr unsigned kDeepestLogic = 16;
constexpr unsigned kMostComparisons = 128;
constexpr StringLiteral kFence = "# fence";

/// An opaque copy of `value`, straight after its definition.
CallInst *createFence(Value *value, Function &function) {
    auto *definition = dyn_cast<Instruction>(value);
    BasicBlock &block = definition ? *definition->getParent() : function.getEntryBlock();
    const bool isAtHead = !definition || isa<PHINode>(definition);
    IRBuilder<> builder(&block, isAtHead ? block.getFirstNonPHIOrDbgOrAlloca() : std::next(definition->getIterator()));
    FunctionType *type = FunctionType::get(value->getType(), value->getType(), /*isVarArg=*/false);
    CallInst *fence = builder.CreateCall(InlineAsm::get(type, kFence, "=r,0", /*hasSideEffects=*/false), value);
    fence->setDoesNotAccessMemory();
    fence->addFnAttr(Attribute::WillReturn);
    return fence;
}

void fenceDeepLogic(ArrayRef<Instruction *> inOrder, Function &function) {
    DenseMap<Value *, unsigned> depths;
    for (Instruction *instruction : inOrder) {
        using namespace PatternMatch;
        Value *left = nullptr;
        Value *right = nullptr;
        if (!match(instruction, m_LogicalOp(m_Value(left), m_Value(right))))
            continue;
        const unsigned depth = 1 + std::max(depths.lookup(left), depths.lookup(right));
        if (depth < kDeepestLogic) {
            depths[instruction] = depth;
            continue;
        }
        CallInst *fence = createFence(instruction, function);
        instruction->replaceUsesWithIf(fence, [&](const Use &use) { return use.getUser() != fence; });
    }
}

void fenceComparedValues(ArrayRef<Instruction *> inOrder, Function &function) {
    struct Compared {
        unsigned count = 0;
        Value *fence = nullptr;
    };
    DenseMap<Value *, Compared> values;
    for (Instruction *instruction : inOrder) {
        if (!isa<CmpInst>(instruction) || none_of(instruction->users(), IsaPred<BranchInst>))
            continue;
        for (Use &operand : instruction->operands()) {
            if (isa<Constant>(operand))
                continue;
            Compared &compared = values[operand];
            if (++compared.count % kMostComparisons == 0)
                compared.fence = createFence(operand, function);
            if (compared.fence)
                operand = compared.fence;
        }
    }
}

void removeFences(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        if (!call || !call->isInlineAsm() || cast<InlineAsm>(call->getCalledOperand())->getAsmString() != kFence)
            continue;
        instruction.replaceAllUsesWith(call->getArgOperand(0));
        instruction.eraseFromParent();
    }
}

} // namespace

bool combineInstructions(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    SmallVector<Instruction *, 0> inOrder;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
        append_range(inOrder, make_pointer_range(*block));
    fenceDeepLogic(inOrder, function);
    fenceComparedValues(inOrder, function);
    const PreservedAnalyses preserved = InstCombinePass().run(function, analyses);
    removeFences(function);
    return !preserved.areAllPreserved();
}

} // namespace weft::transform::large
