// pass-masks: lets masks cross calls within the module in their machine form. LLVM would pass them as bytes.
//
//     call f(<8 x i1> m)   =>   call f(<8 x i32> sext m), or on AVX-512 call f(i8 bitcast m)
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/ir/signatures.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::lower {

using namespace llvm;

namespace {

void rewriteCall(CallInst &call, Function &callee, const Target &target) {
    IRBuilder<> builder(&call);
    SmallVector<Value *> arguments;
    for (Value *argument : call.args())
        arguments.push_back(toMachineForm(builder, argument, target));
    CallInst *replacement = builder.CreateCall(&callee, arguments);
    replacement->setCallingConv(call.getCallingConv());
    replacement->setTailCallKind(call.getTailCallKind());
    call.replaceAllUsesWith(fromMachineForm(builder, replacement, call.getType()));
    call.eraseFromParent();
}

void changeSignature(Function &old, FunctionType *type, const Target &target) {
    Function *function = moveBody(old, type);
    IRBuilder<> builder(&function->front(), function->front().getFirstNonPHIOrDbgOrAlloca());
    for (auto [before, after] : zip(old.args(), function->args())) {
        after.takeName(&before);
        before.replaceAllUsesWith(fromMachineForm(builder, &after, before.getType()));
        if (before.getType() == after.getType())
            after.addAttrs(AttrBuilder(old.getContext(), before.getAttributes()).removeAttribute(Attribute::Returned));
    }
    for (BasicBlock &block : *function) {
        if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && exit->getReturnValue()) {
            builder.SetInsertPoint(exit);
            exit->setOperand(0, toMachineForm(builder, exit->getReturnValue(), target));
        }
    }
    for (User *call : make_early_inc_range(old.users()))
        rewriteCall(*cast<CallInst>(call), *function, target);
}

} // namespace

bool passMasks(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    const auto machine = [&](Type *type) { return machineType(type, context.target); };
    bool changed = false;
    for (Function &function : make_early_inc_range(module)) {
        FunctionType *old = function.getFunctionType();
        auto *type =
            FunctionType::get(machine(old->getReturnType()), map_to_vector(old->params(), machine), old->isVarArg());
        if (type == old || !function.hasLocalLinkage() || function.hasAddressTaken())
            continue;
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear(function, function.getName());
        changeSignature(function, type, context.target);
        function.eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace weft::lower
