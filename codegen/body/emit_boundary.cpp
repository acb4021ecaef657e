// Both sides of the outside calling convention: calls that use it, and the wrappers that receive such calls.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {

/// Memory for a value that travels in registers, large enough to be read and written in whole eightbytes.
Address FunctionEmitter::registerImage(const Type *type) {
    llvm::AllocaInst *image = allocate(
        llvm::ArrayType::get(builder.getInt8Ty(), std::max<std::uint64_t>(kLargestInRegisters, types.sizeOf(type))),
        "registers");
    image->setAlignment(llvm::Align(std::max<std::uint64_t>(kLargestInRegisters, types.alignmentOf(type))));
    return {.pointer = image, .type = type, .isLocal = true, .declaredUnder = mask};
}

FunctionEmitter::Values FunctionEmitter::toOutside(llvm::Value *value, const Type *type, const Passing &passing) {
    switch (passing.kind) {
    case Passing::Direct:
        return {value};
    case Passing::Mask:
        return {builder.CreateSExt(value, representation.outsideMaskType())};
    case Passing::Registers: {
        const Address image = registerImage(type);
        store(image, value, type);
        return llvm::map_to_vector(passing.pieces, [&](const Passing::Piece &part) -> llvm::Value * {
            return builder.CreateAlignedLoad(
                part.type, builder.CreatePtrAdd(image.pointer, builder.getInt64(part.offset)), llvm::Align(1));
        });
    }
    case Passing::Memory: {
        if (livesInMemory(type))
            return {value};
        const Address object = allocate(type, "argument");
        store(object, value, type);
        return {object.pointer};
    }
    }
    llvm_unreachable("unknown way of passing");
}

llvm::Value *FunctionEmitter::fromOutside(llvm::ArrayRef<llvm::Value *> parts, const Type *type,
                                          const Passing &passing) {
    switch (passing.kind) {
    case Passing::Direct:
        return parts.front();
    case Passing::Mask:
        return parts.front()->getType() == representation.maskType() ? parts.front()
                                                                     : builder.CreateIsNeg(parts.front());
    case Passing::Registers: {
        const Address image = registerImage(type);
        for (auto [value, part] : llvm::zip(parts, passing.pieces))
            builder.CreateAlignedStore(value, builder.CreatePtrAdd(image.pointer, builder.getInt64(part.offset)),
                                       llvm::Align(1));
        return load(image, type);
    }
    case Passing::Memory:
        return load({.pointer = parts.front(), .type = type}, type);
    }
    llvm_unreachable("unknown way of passing");
}

llvm::Value *FunctionEmitter::callOutside(const Type *functionType, llvm::Value *callee,
                                          llvm::ArrayRef<llvm::Value *> arguments, Convention convention) {
    const OutsideSignature signature =
        outsideSignature(functionType, takesMask(functionType), convention, representation, types);
    const Type *resultType = functionType->element;
    Values operands;
    if (signature.result.kind == Passing::Memory)
        operands.push_back(allocate(resultType, "returned").pointer);
    for (auto [argument, type, passing] : llvm::zip(arguments, functionType->parameters, signature.parameters))
        operands.append(toOutside(argument, type, passing));
    if (signature.hasMask)
        operands.push_back(builder.CreateSExt(mask, representation.outsideMaskType()));

    llvm::CallInst *call = builder.Insert(llvm::CallInst::Create(signature.type, callee, operands));
    call->setAttributes(signature.callerAttributes);
    if (const auto *known = llvm::dyn_cast<llvm::Function>(callee))
        call->setCallingConv(known->getCallingConv());
    if (resultType->kind == Type::Void)
        return nullptr;

    Values parts;
    if (signature.result.kind != Passing::Registers)
        parts.push_back(signature.result.kind == Passing::Memory ? operands.front() : call);
    for (unsigned part = 0; part < signature.result.pieces.size(); ++part)
        parts.push_back(builder.CreateExtractValue(call, part));
    return fromOutside(parts, resultType, signature.result);
}

/// Sets the flush-to-zero and denormals-are-zero bits of MXCSR around a call.
llvm::Value *FunctionEmitter::callWithDenormalsFlushed(llvm::function_ref<llvm::Value *()> call) {
    constexpr std::uint64_t kFlushBits = 0x8040;
    llvm::Value *saved = allocate(builder.getInt32Ty(), "mxcsr");
    llvm::Value *changed = allocate(builder.getInt32Ty(), "mxcsr");
    builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_stmxcsr, {saved});
    builder.CreateStore(builder.CreateOr(builder.CreateLoad(builder.getInt32Ty(), saved), kFlushBits), changed);
    builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_ldmxcsr, {changed});
    llvm::Value *value = call();
    // Inlined arithmetic could be moved out from between the two.
    llvm::cast<llvm::CallInst>(builder.GetInsertBlock()->back()).setIsNoInline();
    builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_ldmxcsr, {saved});
    return value;
}

void FunctionEmitter::emitWrapper(const Function &source, bool hasMask, Convention convention, llvm::Function *other) {
    beginFunction(source, /*isWrapper=*/true);
    const OutsideSignature signature = outsideSignature(source.type, hasMask, convention, representation, types);
    const Values incoming = llvm::to_vector_of<llvm::Value *>(llvm::make_pointer_range(function.args()));
    llvm::ArrayRef<llvm::Value *> rest = incoming;
    if (signature.result.kind == Passing::Memory)
        rest = rest.drop_front();

    const bool isCalledFromC = !hasMask && (source.linkage == Function::Export || source.linkage == Function::ExternC);
    Values arguments;
    for (auto [type, passing] : llvm::zip(source.type->parameters, signature.parameters)) {
        const std::size_t count = passing.kind == Passing::Registers ? passing.pieces.size() : 1;
        arguments.push_back(fromOutside(rest.take_front(count), type, passing));
        rest = rest.drop_front(count);
        if (auto *argument = llvm::dyn_cast<llvm::Argument>(arguments.back()); argument && type->isSimple())
            module.describePointer(source, arguments.size() - 1, *argument);
        // C can only point to the start of an `soa` block.
        if (source.linkage == Function::Export && !hasMask && type->kind == Type::Pointer && type->element->isSoa())
            builder.CreateAssumption(builder.CreateIsNull(pointeeOf(arguments.back(), type->element).soaLane));
    }
    if (hasMask) {
        mask = fromOutside(rest, nullptr, {Passing::Mask});
        function.addParamAttr(function.arg_size() - 1, llvm::Attribute::get(module.context, kMaskParameter));
    }

    const auto call = [&] {
        if (!other)
            return callBody(source, arguments, nullptr);
        llvm::Value *value =
            callOutside(source.type, other, arguments,
                        convention == Convention::SystemV ? Convention::ByMembers : Convention::SystemV);
        for (llvm::Instruction &step : *builder.GetInsertBlock())
            if (auto *onward = llvm::dyn_cast<llvm::CallInst>(&step); onward && onward->getCalledFunction() == other)
                onward->setIsNoInline();
        return value;
    };
    llvm::Value *value = isCalledFromC && settings.resetFtzDaz ? callWithDenormalsFlushed(call) : call();
    const Type *resultType = source.type->element;
    if (signature.result.kind == Passing::Memory) {
        // GCC 12 may align the room for a result no more than the stack.
        const bool isAligned = hasMask || types.alignmentOf(resultType) <= 16;
        store({.pointer = incoming.front(), .type = resultType, .isLocal = isAligned, .declaredUnder = mask}, value,
              resultType);
    }
    if (function.getReturnType()->isVoidTy()) {
        builder.CreateRetVoid();
    } else {
        const Values parts = toOutside(value, resultType, signature.result);
        if (signature.result.kind == Passing::Registers)
            builder.CreateAggregateRet(parts.data(), parts.size());
        else
            builder.CreateRet(parts.front());
    }
    finishFunction();
}

} // namespace weft
