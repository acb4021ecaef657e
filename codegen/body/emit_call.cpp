// Calls: to functions, through pointers, to builtins and to LLVM's intrinsics.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {

/// An argument that lives in memory is copied, since the callee may change it.
FunctionEmitter::Values FunctionEmitter::emitArguments(llvm::ArrayRef<const Expr *> arguments) {
    Values values;
    for (const Expr *argument : arguments) {
        if (livesInMemory(argument->type)) {
            const Address object = allocate(argument->type, "argument");
            initialise(object, *argument);
            values.push_back(object.pointer);
        } else {
            values.push_back(emitValue(*argument));
        }
    }
    return values;
}

llvm::Value *FunctionEmitter::emitCall(const Call &call, llvm::Value *resultObject) {
    Values arguments = emitArguments(call.arguments);
    setPosition(call.location);
    if (call.callee->body)
        return callBody(*call.callee, std::move(arguments), resultObject);
    if (module.resolution.definitions.contains(call.callee)) {
        // The call bypasses the wrapper in the other file, so it does what that would have done.
        const auto callDirectly = [&] { return callBody(*call.callee, std::move(arguments), resultObject); };
        const bool flushes = settings.resetFtzDaz && call.callee->linkage == Function::ExternC;
        return flushes ? callWithDenormalsFlushed(callDirectly) : callDirectly();
    }
    const Convention convention = module.fastestConvention(*call.callee);
    llvm::Value *value =
        callOutside(call.callee->type, module.symbolOf(*call.callee, convention), arguments, convention);
    if (resultObject)
        store({.pointer = resultObject, .type = call.type, .isLocal = true, .declaredUnder = mask}, value, call.type);
    return value;
}

llvm::Value *FunctionEmitter::callBody(const Function &callee, Values arguments, llvm::Value *resultObject) {
    const Type *resultType = callee.type->element;
    if (livesInMemory(resultType)) {
        if (!resultObject)
            resultObject = allocate(resultType, "returned").pointer;
        arguments.insert(arguments.begin(), resultObject);
    }
    llvm::Function *body = module.bodyOf(callee);
    // An `extern "C"` declaration has no mask, but may stand for another file's `export` function, which has.
    if (arguments.size() < body->arg_size())
        arguments.push_back(takesMask(callee.type) ? mask : representation.allOn());
    llvm::CallInst *call = builder.Insert(llvm::CallInst::Create(body, arguments));
    return call->getType()->isVoidTy() ? resultObject : call;
}

llvm::Value *FunctionEmitter::emitIndirectCall(const IndirectCall &call) {
    llvm::Value *pointer = emitValue(*call.pointer);
    const Values arguments = emitArguments(call.arguments);
    const Type *functionType = call.pointer->type->element;
    setPosition(call.location);
    if (call.pointer->type->isUniform())
        return callOutside(functionType, pointer, arguments);

    const bool hasResult = call.type->kind != Type::Void;
    const Address merged = hasResult ? allocate(call.type, "returned") : Address();
    forEachDistinct(pointer, [&](llvm::Value *callee, llvm::Value *lanes) {
        setMask(lanes);
        if (llvm::Value *value = callOutside(functionType, callee, arguments))
            store(merged, value, functionType->element);
    });
    return hasResult ? load(merged, call.type) : nullptr;
}

llvm::Value *FunctionEmitter::emitBuiltinCall(const BuiltinCall &call) {
    Values arguments = llvm::map_to_vector(call.arguments, [&](const Expr *value) -> llvm::Value * {
        // A builtin's expansion inlines the function that it is given, so it needs no outside convention.
        const auto *address = llvm::dyn_cast<FunctionAddress>(value);
        return address && address->function->body ? module.bodyOf(*address->function) : emitValue(*value);
    });
    setPosition(call.location);
    // A result that lives in memory is the builtin's first operand.
    if (livesInMemory(call.type)) {
        arguments.insert(arguments.begin(), allocate(call.type, "returned").pointer);
        return callBuiltin(builder, call.builtin, builder.getVoidTy(), arguments)->getArgOperand(0);
    }
    llvm::CallInst *value = callBuiltin(builder, call.builtin, representation.valueType(call.type), arguments);
    return value->getType()->isVoidTy() ? nullptr : value;
}

llvm::Value *FunctionEmitter::emitIntrinsicCall(const IntrinsicCall &call) {
    const Values arguments = emitArguments(call.arguments);
    setPosition(call.location);
    const llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(call.name);
    // The back end cannot select this one. Its matrices are stored by columns.
    if (id == llvm::Intrinsic::matrix_transpose) {
        const auto size = [&](unsigned index) {
            return llvm::cast<llvm::ConstantInt>(arguments[index])->getZExtValue();
        };
        return builder.CreateShuffleVector(arguments[0], llvm::createInterleaveMask(size(1), size(2)));
    }
    llvm::CallInst *value = builder.CreateIntrinsic(representation.valueType(call.type), id, arguments);
    return value->getType()->isVoidTy() ? nullptr : value;
}

} // namespace weft
