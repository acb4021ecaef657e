// Lets the terms of a floating-point recurrence be vectorised, while its steps keep their order.
//
//     for (i) sum += heavy(a[i])   =>   for (i += 8) { t = heavy(a[i ... i + 7]); sum += t[0]; ...; sum += t[7]; }
//
// LLVM's vectoriser refuses such a loop for x86. So the steps wait in a function of their own while it runs.
#include "opt/analysis/cost.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/vectors.h"
#include "opt/transform/uniform/vectorise.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

constexpr unsigned kMostSteps = 3;

struct Chain {
    /// In order. The last gives the next state.
    SmallVector<Instruction *, kMostSteps> steps;
    SmallSetVector<Value *, 4> terms;
};

/// Fails unless all that depends on `phi` is a few steps in the latch, of which only the last is read after the loop.
std::optional<Chain> findChain(PHINode &phi, const Loop &loop) {
    Chain chain;
    const auto isLink = [&](const Value *value) { return value == &phi || is_contained(chain.steps, value); };
    for (Instruction &step : make_range(loop.getLoopLatch()->getFirstNonPHIIt(), loop.getLoopLatch()->end())) {
        if (none_of(step.operand_values(), isLink))
            continue;
        if (chain.steps.size() == kMostSteps || !isSafeToSpeculativelyExecute(&step) || step.mayReadOrWriteMemory())
            return std::nullopt;
        for (Value *operand : step.operand_values())
            if (!isLink(operand) && !isa<Constant>(operand))
                chain.terms.insert(operand);
        chain.steps.push_back(&step);
    }
    if (chain.terms.empty() || chain.steps.back() != phi.getIncomingValueForBlock(loop.getLoopLatch()) ||
        !all_of(phi.users(), isLink) ||
        any_of(chain.terms, [](const Value *term) { return term->getType()->isPointerTy(); }) ||
        !all_of(drop_end(chain.steps), [&](const Instruction *step) { return all_of(step->users(), isLink); }) ||
        any_of(chain.steps.back()->users(),
               [&](const User *user) { return user != &phi && loop.contains(cast<Instruction>(user)); }))
        return std::nullopt;
    return chain;
}

/// Whether an iteration takes longer to issue than its steps take to wait for each other.
bool isWorthHiding(const Chain &chain, const Loop &loop, const Costs &costs) {
    double cycles = 0;
    for (const BasicBlock *block : loop.blocks())
        for (const Instruction &instruction : *block)
            cycles += isRareBlock(*block) ? 0 : costs.of(instruction).cost / costs.model.slotsPerCycle;
    for (const Instruction *step : chain.steps)
        cycles -= 1.5 * costs.of(*step).latency;
    return cycles > 0;
}

Function *outline(PHINode &phi, const Chain &chain) {
    SmallVector<Value *> inputs{&phi};
    append_range(inputs, chain.terms);
    auto *type = FunctionType::get(phi.getType(), map_to_vector(inputs, [](Value *input) { return input->getType(); }),
                                   /*isVarArg=*/false);
    Function *function = Function::Create(type, GlobalValue::InternalLinkage, "weft.step", phi.getModule());
    ValueToValueMapTy copies;
    for (auto [input, parameter] : zip(inputs, function->args()))
        copies[input] = &parameter;
    IRBuilder<> builder(BasicBlock::Create(phi.getContext(), "", function));
    for (Instruction *step : chain.steps) {
        copies[step] = builder.Insert(step->clone());
        RemapInstruction(cast<Instruction>(copies[step]), copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }
    builder.CreateRet(copies[chain.steps.back()]);
    return function;
}

Value *emitStep(IRBuilderBase &builder, Function &step, Value *state, CallInst &terms, unsigned lane) {
    ValueToValueMapTy copies;
    copies[step.getArg(0)] = state;
    for (auto [parameter, term] : zip(drop_begin(step.args()), terms.args()))
        copies[&parameter] = term->getType()->isVectorTy() ? builder.CreateExtractElement(term, lane) : term.get();
    for (Instruction &original : drop_end(step.front())) {
        copies[&original] = state = builder.Insert(original.clone());
        RemapInstruction(cast<Instruction>(state), copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }
    return state;
}

} // namespace

std::optional<HiddenRecurrence> hideRecurrence(Loop &loop, const PassContext &context) {
    BasicBlock *exit = loop.getExitBlock();
    if (!isUniformLoop(loop) || !loop.isLoopSimplifyForm() || !exit || loop.getExitingBlock() != loop.getLoopLatch())
        return std::nullopt;
    const auto carried = filter_to_vector(to_vector(make_pointer_range(loop.getHeader()->phis())),
                                          [](const PHINode *phi) { return phi->getType()->isFloatingPointTy(); });
    const std::optional<Chain> chain = carried.size() == 1 ? findChain(*carried.front(), loop) : std::nullopt;
    if (!chain || !isWorthHiding(*chain, loop, Costs(context)))
        return std::nullopt;

    PHINode &phi = *carried.front();
    Function &function = *phi.getFunction();
    IRBuilder<> builder(&function.front().front());
    HiddenRecurrence hidden{builder.CreateAlloca(phi.getType()), outline(phi, *chain)};
    builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    builder.CreateStore(phi.getIncomingValueForBlock(loop.getLoopPreheader()), hidden.state);

    auto *type = FunctionType::get(builder.getVoidTy(), hidden.step->getFunctionType()->params().drop_front(),
                                   /*isVarArg=*/false);
    Function *receiver = Function::Create(type, GlobalValue::ExternalLinkage, "weft.terms", function.getParent());
    receiver->setOnlyAccessesInaccessibleMemory();
    receiver->setDoesNotThrow();
    receiver->setWillReturn();
    builder.SetInsertPoint(chain->steps.back());
    hidden.receivers =
        declareVariants(*builder.CreateCall(receiver, chain->terms.getArrayRef()), /*isMasked=*/false, context.target);
    hidden.receivers.push_back(receiver);

    FoldSingleEntryPHINodes(exit);
    builder.SetInsertPoint(exit, exit->getFirstInsertionPt());
    chain->steps.back()->replaceAllUsesWith(builder.CreateLoad(phi.getType(), hidden.state));
    for (Instruction *step : reverse(chain->steps))
        step->eraseFromParent();
    phi.eraseFromParent();
    return hidden;
}

void restoreRecurrence(const HiddenRecurrence &recurrence, DominatorTree &dominators) {
    for (Function *receiver : recurrence.receivers) {
        for (User *user : make_early_inc_range(receiver->users())) {
            auto *call = cast<CallInst>(user);
            IRBuilder<> builder(call);
            Value *state = builder.CreateLoad(recurrence.state->getAllocatedType(), recurrence.state);
            for (const unsigned lane : seq(lanesOf(call->getArgOperand(0))))
                state = emitStep(builder, *recurrence.step, state, *call, lane);
            builder.CreateStore(state, recurrence.state);
            call->eraseFromParent();
        }
        receiver->eraseFromParent();
    }
    recurrence.step->eraseFromParent();
    PromoteMemToReg(recurrence.state, dominators);
}

} // namespace weft::transform::uniform
