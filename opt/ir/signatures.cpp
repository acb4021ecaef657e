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

} // namespace weft::ir
