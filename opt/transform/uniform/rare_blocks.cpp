// outline-rare-blocks: turns each rare block of a uniform loop into calls that the loop vectoriser accepts.
//
//     if (unlikely(c)) r = ...x...   =>   if (unlikely(c)) r = rare(x), with the vector variant rare.8(xs, mask)
//
// The maths functions have such blocks for huge and special arguments. The vectoriser would run them always, or give
// up at a call. A variant is only declared: vectorise-loops turns its calls into scalar ones for the lanes that are on.
// So a vectorised loop computes just what the scalar one does.
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/uniform/passes.h"
#include "opt/transform/uniform/vectorise.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

bool isNumber(const Value *value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
}

bool isResult(const Instruction &instruction) {
    return any_of(instruction.users(), IsaPred<PHINode>);
}

auto bodyOf(BasicBlock &block) {
    return make_range(block.begin(), block.getTerminator()->getIterator());
}

/// What `block` reads from before it, if it only computes numbers from numbers for the phis of the next block.
std::optional<SetVector<Value *>> inputsOf(BasicBlock &block) {
    SetVector<Value *> inputs;
    for (Instruction &instruction : bodyOf(block)) {
        if (instruction.mayReadOrWriteMemory() || instruction.mayThrow() || isa<PHINode>(instruction) ||
            (isResult(instruction) && !isNumber(&instruction)))
            return std::nullopt;
        for (Value *operand : instruction.operand_values())
            if (isa<Argument>(operand) ||
                (isa<Instruction>(operand) && cast<Instruction>(operand)->getParent() != &block))
                inputs.insert(operand);
    }
    // A block that dominates the next could have other users there.
    return block.getSingleSuccessor() && !block.getSingleSuccessor()->getSinglePredecessor() && all_of(inputs, isNumber)
               ? std::optional(inputs)
               : std::nullopt;
}

Function *outline(BasicBlock &block, ArrayRef<Value *> inputs, Value *result) {
    Function &parent = *block.getParent();
    auto *type =
        FunctionType::get(result->getType(), map_to_vector(inputs, [](Value *input) { return input->getType(); }),
                          /*isVarArg=*/false);
    Function *function =
        Function::Create(type, GlobalValue::InternalLinkage, parent.getName() + ".rare", parent.getParent());
    function->addFnAttrs(AttrBuilder(parent.getContext(), parent.getAttributes().getFnAttrs()));
    function->addFnAttr(Attribute::Cold);
    function->setDoesNotAccessMemory();
    function->setWillReturn();

    ValueToValueMapTy copies;
    for (auto [input, parameter] : zip(inputs, function->args()))
        copies[input] = &parameter;
    IRBuilder<> builder(BasicBlock::Create(parent.getContext(), "", function));
    for (Instruction &instruction : bodyOf(block)) {
        Instruction *copy = builder.Insert(instruction.clone());
        copy->setDebugLoc({});
        RemapInstruction(copy, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        copies[&instruction] = copy;
    }
    builder.CreateRet(copies[result]);
    return function;
}

bool replaceByCalls(BasicBlock &block, const Target &target) {
    const std::optional<SetVector<Value *>> inputs = inputsOf(block);
    if (!inputs || inputs->empty())
        return false;
    SmallVector<std::pair<Instruction *, Function *>> results;
    for (Instruction &instruction : bodyOf(block))
        if (isResult(instruction))
            results.emplace_back(&instruction, outline(block, inputs->getArrayRef(), &instruction));
    const SmallVector<Instruction *> replaced(make_pointer_range(bodyOf(block)));
    IRBuilder<> builder(block.getTerminator());
    for (const auto &[result, function] : results) {
        CallInst *call = builder.CreateCall(function, inputs->getArrayRef());
        for (Function *variant : declareVariants(*call, /*isMasked=*/true, target))
            variant->addFnAttr(kVariantOf, function->getName());
        result->replaceUsesOutsideBlock(call, &block);
    }
    for (Instruction *instruction : reverse(replaced))
        instruction->eraseFromParent();
    return true;
}

} // namespace

bool outlineRareBlocks(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    SmallVector<BasicBlock *> blocks;
    for (Function &function : module)
        if (!function.isDeclaration() && !function.hasOptSize())
            for (const Loop *loop : ofFunctions.getResult<LoopAnalysis>(function).getLoopsInPreorder())
                if (isUniformLoop(*loop))
                    copy_if(loop->blocks(), std::back_inserter(blocks),
                            [](BasicBlock *block) { return isRareBlock(*block); });
    bool changed = false;
    for (BasicBlock *block : blocks)
        changed |= replaceByCalls(*block, context.target);
    return changed;
}

} // namespace weft::transform::uniform
