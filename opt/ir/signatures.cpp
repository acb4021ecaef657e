#include "opt/ir/signatures.h"

#include "opt/ir/masks.h"

namespace weft::ir {

using namespace llvm;

Function *moveBody(Function &old, FunctionType *type) {
    Function *function = Function::Create(type, old.getLinkage());
    old.getParent()->getFunctionList().insert(old.getIterator(), function);
    function->copyAttributesFrom(&old);
    function->setAttributes(AttributeList::get(old.getContext(), old.getAttributes().getFnAttrs(), {}, {}));
    function->copyMetadata(&old, 0);
    function->takeName(&old);
    function->splice(function->end(), &old);
    return function;
}

Value *toMachineForm(IRBuilderBase &builder, Value *value, const Target &target) {
    Type *type = machineType(value->getType(), target);
    return type->isVectorTy() ? builder.CreateSExt(value, type) : builder.CreateBitCast(value, type);
}

Value *fromMachineForm(IRBuilderBase &builder, Value *value, Type *type) {
    if (value->getType() == type)
        return value;
    return value->getType()->isVectorTy() ? builder.CreateIsNeg(value) : builder.CreateBitCast(value, type);
}

void returnFromCopy(IRBuilderBase &builder, Function &copy) {
    Function &function = *builder.GetInsertBlock()->getParent();
    CallInst *call = builder.CreateCall(&copy, SmallVector<Value *>(make_pointer_range(function.args())));
    call->setCallingConv(copy.getCallingConv());
    call->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
    if (call->getType()->isVoidTy())
        builder.CreateRetVoid();
    else
        builder.CreateRet(call);
}

} // namespace weft::ir
