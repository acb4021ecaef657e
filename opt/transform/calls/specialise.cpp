// specialise-masks: gives a function that is called with every lane on a copy of its own, without the masking.
//
//     call f(x, all on)                =>   call f.all(x)
//     call f(x, m), in a task's entry  =>   all(m) ? call f.all(x) : call f(x, m)
//
// The masked twin of an `export` function is treated as a task's entry is. If the function never reads its mask, the
// twin just calls the C entry. Whatever is then reached only under a partial mask from such an entry is marked cold.
#include "builtins/calls.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/calls/passes.h"
#include "opt/transform/masks/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::transform::calls {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(CalledAllOn, Remark, "this call has every lane on, and goes to a copy of the function without masking");

/// A larger function is not copied if the masked original is known to be needed too.
constexpr unsigned kMostCopiedInstructions = 1500;

/// Whether all that `user` does is to store its operand, as a `launch` does with the mask.
bool onlyStores(const User *user) {
    return isa<CastInst>(user) && all_of(user->users(), IsaPred<StoreInst>);
}

/// The execution mask of the function that `call` calls, if that is defined here and gains from knowing it.
Argument *calleeMask(const CallInst &call) {
    Function *callee = call.getCalledFunction();
    if (!callee || !callee->hasLocalLinkage() || callee->arg_empty())
        return nullptr;
    Argument *last = callee->getArg(callee->arg_size() - 1);
    return isExecutionMask(*last) && isMaskType(last->getType()) && !all_of(last->users(), onlyStores) ? last : nullptr;
}

Use &maskOperand(CallInst &call) {
    return call.getArgOperandUse(call.arg_size() - 1);
}

SmallVector<CallInst *> callsIn(Function &function) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction))
            if (const Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
                calls.push_back(call);
    return calls;
}

/// Whether `function` does nothing but pass its parameters to `callee`, in order, and return the result.
bool onlyCalls(const Function &function, const Function &callee) {
    const auto *call = dyn_cast<CallInst>(&function.front().front());
    const auto *exit = call ? dyn_cast<ReturnInst>(call->getNextNode()) : nullptr;
    return exit && call->getCalledFunction() == &callee && function.getFunctionType() == callee.getFunctionType() &&
           function.getCallingConv() == call->getCallingConv() &&
           (!exit->getReturnValue() || exit->getReturnValue() == call) &&
           all_of(function.args(), [&](const Argument &own) { return call->getArgOperand(own.getArgNo()) == &own; });
}

/// Keeps a twin from having its own copy of the body that it calls.
void shareBody(CallInst &call) {
    Function *body = call.getCalledFunction();
    call.setIsNoInline();
    for (User *user : body->users()) {
        Function *entry = isa<CallInst>(user) ? cast<CallInst>(user)->getFunction() : nullptr;
        if (entry && entry != call.getFunction() && !entry->isInterposable() && onlyCalls(*entry, *body)) {
            call.setCalledFunction(entry);
            call.setAttributes(entry->getAttributes().removeFnAttributes(call.getContext()));
            call.setIsNoInline();
            return;
        }
    }
}

/// Whether `mask` is the one that a task was launched under, which its entry reads from the block of arguments.
bool isLaunchMask(const CallInst &call, Value *mask) {
    Value *block = nullptr;
    const auto stored = m_Load(m_Value(block));
    const Function &entry = *call.getFunction();
    return match(mask, m_CombineOr(m_Trunc(stored), m_ICmp(stored, m_Zero()))) && entry.hasAddressTaken() &&
           !entry.arg_empty() && getUnderlyingObject(block) == entry.getArg(0) && entry.size() == 1;
}

/// Puts `call` behind a test of its mask, and returns the copy that runs when every lane is on.
CallInst *splitOnAll(CallInst &call) {
    IRBuilder<> builder(&call);
    Value *isPartial = createAnyTest(builder, builder.CreateNot(maskOperand(call)));
    Instruction *partial = nullptr;
    Instruction *whole = nullptr;
    SplitBlockAndInsertIfThenElse(isPartial, &call, &partial, &whole, likelyWeights(call.getContext(), false));
    auto *usual = cast<CallInst>(call.clone());
    usual->insertBefore(whole->getIterator());
    maskOperand(*usual).set(Constant::getAllOnesValue(maskOperand(call)->getType()));
    if (!call.use_empty()) {
        PHINode *result = PHINode::Create(call.getType(), 2, "", call.getIterator());
        call.replaceAllUsesWith(result);
        result->addIncoming(&call, partial->getParent());
        result->addIncoming(usual, whole->getParent());
    }
    call.moveBefore(partial->getIterator());
    call.setIsNoInline();
    return usual;
}

class Specialiser {
public:
    Specialiser(FunctionAnalysisManager &analyses, const PassContext &context) : analyses(analyses), context(context) {}

    /// Works down from the entries, so that nothing is copied for a caller that has itself been replaced.
    void run(Module &module) {
        for (Function &function : module)
            if (!function.isDeclaration() && (!function.hasLocalLinkage() || function.hasAddressTaken()))
                reached.insert(&function);
        for (size_t next = 0; next < reached.size();)
            visit(*reached[next++]);
        for (CallInst *call : twinCalls)
            shareBody(*call);
        for (Function &function : module) {
            if (function.isDeclaration() || reached.contains(&function))
                continue;
            function.addFnAttr(Attribute::Cold);
            function.addFnAttr(Attribute::OptimizeForSize);
        }
    }

private:
    void visit(Function &caller) {
        const bool isTwin = caller.hasFnAttribute(kMaskedTwin);
        SmallVector<CallInst *> calls = callsIn(caller);
        for (CallInst *&call : calls) {
            if (calleeMask(*call) && (isTwin || isLaunchMask(*call, maskOperand(*call))))
                call = splitOnAll(*call);
            if (!isAllOn(*call))
                reached.insert(call->getCalledFunction());
        }
        for (CallInst *call : calls) {
            Function *callee = call->getCalledFunction();
            if (isAllOn(*call) && (copies.contains(callee) || !reached.contains(callee) ||
                                   callee->getInstructionCount() <= kMostCopiedInstructions))
                call = callCopy(*call);
            reached.insert(call->getCalledFunction());
            if (isTwin)
                twinCalls.push_back(call);
        }
    }

    static bool isAllOn(CallInst &call) { return calleeMask(call) && match(maskOperand(call).get(), m_AllOnes()); }

    CallInst *callCopy(CallInst &call) {
        if (context.settings.remarks && call.getFunction()->hasLocalLinkage())
            context.report(call, CalledAllOn);
        IRBuilder<> builder(&call);
        const SmallVector<Value *> arguments(drop_end(call.args()));
        CallInst *replacement = builder.CreateCall(copyWithout(*calleeMask(call)), arguments);
        replacement->setCallingConv(call.getCallingConv());
        replacement->setAttributes(call.getAttributes().removeParamAttributes(call.getContext(), arguments.size()));
        call.replaceAllUsesWith(replacement);
        call.eraseFromParent();
        return replacement;
    }

    Function *copyWithout(Argument &mask) {
        Function *&copy = copies[mask.getParent()];
        if (!copy) {
            ValueToValueMapTy values;
            values[&mask] = Constant::getAllOnesValue(mask.getType());
            copy = CloneFunction(mask.getParent(), values);
            copy->setName(mask.getParent()->getName() + ".all");
            copy->addFnAttr(kAllOnCopy);
            if (masks::foldMasks(*copy, analyses, context))
                analyses.invalidate(*copy, PreservedAnalyses::none());
        }
        return copy;
    }

    FunctionAnalysisManager &analyses;
    const PassContext &context;
    SetVector<Function *> reached;
    DenseMap<Function *, Function *> copies;
    SmallVector<CallInst *> twinCalls;
};

} // namespace

bool specialiseMasks(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    Specialiser(analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager(), context).run(module);
    return true;
}

} // namespace weft::transform::calls
