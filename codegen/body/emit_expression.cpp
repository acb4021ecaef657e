// The dispatch over kinds of expression, and those that need no file of their own.

#include "codegen/body/function_emitter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft {

llvm::Value *FunctionEmitter::emitValue(const Expr &expr) {
    switch (expr.kind) {
    case ExprKind::Constant:
        return representation.constant(expr.type, llvm::cast<Constant>(expr).lanes);
    case ExprKind::GangValue: {
        const GangValue::Which which = llvm::cast<GangValue>(expr).which;
        return which == GangValue::Mask ? mask : taskVariables[which];
    }
    case ExprKind::Load: {
        const Address address = emitPlace(*llvm::cast<Load>(expr).place);
        if (!address.isLocal || address.isVarying())
            setPosition(expr.location);
        return load(address, expr.type);
    }
    case ExprKind::AddressOf:
        return pointerTo(emitPlace(*llvm::cast<AddressOf>(expr).place), expr.type);
    case ExprKind::FunctionAddress:
        return module.symbolOf(*llvm::cast<FunctionAddress>(expr).function);
    case ExprKind::Convert:
        return emitConversion(llvm::cast<Convert>(expr));
    case ExprKind::Unary:
        return emitUnary(llvm::cast<Unary>(expr));
    case ExprKind::Binary:
        return emitBinary(llvm::cast<Binary>(expr));
    case ExprKind::Logical:
        return emitLogical(llvm::cast<Logical>(expr));
    case ExprKind::Conditional:
        return emitConditional(llvm::cast<Conditional>(expr));
    case ExprKind::PointerAdd:
        return pointerTo(emitPointee(expr), expr.type);
    case ExprKind::PointerDifference:
        return emitPointerDifference(llvm::cast<PointerDifference>(expr));
    case ExprKind::Assign: {
        const auto &assign = llvm::cast<Assign>(expr);
        // C leaves the order open. Programs that were tested with ISPC have only seen the target first.
        const Address target = emitPlace(*assign.target);
        llvm::Value *value = emitValue(*assign.value);
        setPosition(assign.target->location);
        store(target, value, assign.value->type);
        return value;
    }
    case ExprKind::Update:
        return emitUpdate(llvm::cast<Update>(expr));
    case ExprKind::UpdateInput:
        return llvm::cast<UpdateInput>(expr).isOldValue ? updatedValue : updateOperand;
    case ExprKind::Comma:
        emitForEffect(*llvm::cast<Comma>(expr).first);
        return emitValue(*llvm::cast<Comma>(expr).second);
    case ExprKind::Swizzle:
        return emitSwizzle(llvm::cast<Swizzle>(expr));
    case ExprKind::InitList:
        return emitInitList(llvm::cast<InitList>(expr));
    case ExprKind::Call:
        return emitCall(llvm::cast<Call>(expr), nullptr);
    case ExprKind::IndirectCall:
        return emitIndirectCall(llvm::cast<IndirectCall>(expr));
    case ExprKind::BuiltinCall:
        return emitBuiltinCall(llvm::cast<BuiltinCall>(expr));
    case ExprKind::IntrinsicCall:
        return emitIntrinsicCall(llvm::cast<IntrinsicCall>(expr));
    case ExprKind::Launch:
        emitLaunch(llvm::cast<Launch>(expr));
        return nullptr;
    case ExprKind::Sync:
        emitSync();
        return nullptr;
    case ExprKind::New:
        return emitNew(llvm::cast<New>(expr));
    case ExprKind::Delete:
        emitDelete(llvm::cast<Delete>(expr));
        return nullptr;
    case ExprKind::Alloca:
        return emitAlloca(llvm::cast<Alloca>(expr));
    default:
        llvm_unreachable("not a value");
    }
}

void FunctionEmitter::emitForEffect(const Expr &expr) {
    if (const auto *place = llvm::dyn_cast<Place>(&expr))
        emitPlace(*place);
    else
        emitValue(expr);
}

llvm::Value *FunctionEmitter::emitUpdate(const Update &update) {
    const Address target = emitPlace(*update.target);
    llvm::Value *operand = update.operand ? emitValue(*update.operand) : nullptr;
    setPosition(update.target->location);
    const llvm::SaveAndRestore withOperand(updateOperand, operand);
    const llvm::SaveAndRestore withOldValue(updatedValue, load(target, update.newValue->type));
    llvm::Value *value = emitValue(*update.newValue);
    setPosition(update.target->location);
    store(target, value, update.newValue->type);
    return update.yieldsOldValue ? updatedValue : value;
}

llvm::Value *FunctionEmitter::emitInitList(const InitList &list) {
    if (livesInMemory(list.type)) {
        const Address object = allocate(list.type, "list");
        initialiseFromList(object, list);
        return object.pointer;
    }
    const auto element = [&](unsigned index) -> llvm::Value * {
        if (index < list.elements.size())
            return emitValue(*list.elements[index]);
        return llvm::Constant::getNullValue(representation.laneType(list.type));
    };
    if (list.type->kind == Type::Vector)
        return makeShortVector(list.type, element);
    llvm::Value *lanes = llvm::PoisonValue::get(representation.valueType(list.type));
    for (unsigned lane = 0; lane < module.target.width; ++lane)
        lanes = builder.CreateInsertElement(lanes, element(lane), lane);
    return lanes;
}

llvm::Value *FunctionEmitter::emitSwizzle(const Swizzle &swizzle) {
    llvm::Value *vector = emitValue(*swizzle.operand);
    if (swizzle.type->isUniform())
        return builder.CreateShuffleVector(vector, llvm::to_vector_of<int>(swizzle.elements));
    return makeShortVector(swizzle.type,
                           [&](unsigned index) { return shortVectorElement(vector, swizzle.elements[index]); });
}

llvm::Value *FunctionEmitter::shortVectorElement(llvm::Value *vector, unsigned index) {
    return vector->getType()->isArrayTy() ? builder.CreateExtractValue(vector, index)
                                          : builder.CreateExtractElement(vector, index);
}

llvm::Value *FunctionEmitter::makeShortVector(const Type *type, llvm::function_ref<llvm::Value *(unsigned)> element) {
    llvm::Value *vector = llvm::PoisonValue::get(representation.valueType(type));
    for (unsigned index = 0; index < type->count; ++index) {
        llvm::Value *value = element(index);
        vector = type->isVarying() ? builder.CreateInsertValue(vector, splat(value), index)
                                   : builder.CreateInsertElement(vector, value, index);
    }
    return vector;
}

} // namespace weft
