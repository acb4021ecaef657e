// pass-masks: lets masks cross calls within the module in their machine form. LLVM would pass them as bytes.
//
//     call f(<8 x i1> m)   =>   call f(<8 x i32> sext m), or on AVX-512 call f(i8 bitcast m)
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::lower {

using namespace llvm;

namespace {

Value *toMachine(IRBuilderBase &builder, Value *value, Type *type) {
    return type->isVectorTy() ? builder.CreateSExt(value, type) : builder.CreateBitCast(value, type);
}

Value *fromMachine(IRBuilderBase &builder, Value *value, Type *type) {
    if (value->getType() == type)
        return value;
    return value->getType()->isVectorTy() ? builder.CreateIsNeg(value) : builder.CreateBitCast(value, type);
}

void rewriteCall(CallInst &call, Function &callee) {
    IRBuilder<> builder(&call);
    SmallVector<Value *> arguments;
    for (auto [argument, parameter] : zip(call.args(), callee.args()))
        arguments.push_back(toMachine(builder, argument, parameter.getType()));
    CallInst *replacement = builder.CreateCall(&callee, arguments);
    replacement->setCallingConv(call.getCallingConv());
    replacement->setTailCallKind(call.getTailCallKind());
    call.replaceAllUsesWith(fromMachine(builder, replacement, call.getType()));
    call.eraseFromParent();
}

void changeSignature(Function &old, FunctionType *type) {
    Function *function = Function::Create(type, old.getLinkage());
    old.getParent()->getFunctionList().insert(old.getIterator(), function);
    function->copyAttributesFrom(&old);
    function->copyMetadata(&old, 0);
    function->takeName(&old);
    function->splice(function->end(), &old);
    // What was said of a mask's range or of its being returned does not carry over.
    AttributeList attributes =
        function->getAttributes().removeAttributesAtIndex(old.getContext(), AttributeList::ReturnIndex);

    IRBuilder<> builder(&function->front(), function->front().getFirstNonPHIOrDbgOrAlloca());
    for (auto [before, after] : zip(old.args(), function->args())) {
        after.takeName(&before);
        before.replaceAllUsesWith(fromMachine(builder, &after, before.getType()));
        if (before.getType() != after.getType())
            attributes = attributes.removeParamAttributes(old.getContext(), after.getArgNo());
    }
    function->setAttributes(attributes);
    for (BasicBlock &block : *function) {
        if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && exit->getReturnValue()) {
            builder.SetInsertPoint(exit);
            exit->setOperand(0, toMachine(builder, exit->getReturnValue(), type->getReturnType()));
        }
    }
    for (User *call : make_early_inc_range(old.users()))
        rewriteCall(*cast<CallInst>(call), *function);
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
        changeSignature(function, type);
        function.eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace weft::lower
