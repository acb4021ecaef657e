// `new`, `delete` and `alloca`.

#include "codegen/body/function_emitter.h"
#include "target/libc_calls.h"

namespace weft {

llvm::Value *FunctionEmitter::emitNew(const New &allocation) {
    const Type *objectType = allocation.type->element;
    llvm::Value *count = allocation.count ? emitValue(*allocation.count) : builder.getInt64(1);
    setPosition(allocation.location);

    const std::uint64_t alignment = std::max<std::uint64_t>(
        {types.alignmentOf(objectType), module.target.vectorBits() / 8, settings.forcedAlignment});
    const auto allocateObjects = [&](llvm::Value *objects) {
        // A size that overflows becomes one that cannot be had, so the result is null.
        llvm::Value *bytes = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umul_with_overflow, objects,
                                                           builder.getInt64(types.sizeOf(objectType)));
        bytes = builder.CreateSelect(builder.CreateExtractValue(bytes, 1), builder.getInt64(UINT64_MAX),
                                     builder.CreateExtractValue(bytes, 0));
        llvm::Value *slot = allocate(builder.getPtrTy(), "allocated");
        builder.CreateStore(llvm::Constant::getNullValue(builder.getPtrTy()), slot);
        callC(builder, "posix_memalign", builder.getInt32Ty(), {slot, builder.getInt64(alignment), bytes});
        return builder.CreateLoad(builder.getPtrTy(), slot);
    };

    llvm::Value *pointer = nullptr;
    if (allocation.type->isUniform()) {
        pointer = allocateObjects(count);
    } else {
        llvm::Type *type = representation.valueType(allocation.type);
        llvm::Value *pointers = allocate(type, "allocated");
        builder.CreateStore(llvm::Constant::getNullValue(type), pointers);
        forEachLane([&](llvm::Value *lane) {
            llvm::Value *own = allocateObjects(builder.CreateExtractElement(splat(count), lane));
            builder.CreateStore(own, builder.CreateGEP(builder.getPtrTy(), pointers, lane));
        });
        pointer = builder.CreateLoad(type, pointers);
    }
    if (const Expr *initializer = allocation.initializer)
        store(settle(pointeeOf(pointer, objectType)), emitValue(*initializer), initializer->type);
    return pointer;
}

void FunctionEmitter::emitDelete(const Delete &release) {
    llvm::Value *pointer = emitValue(*release.pointer);
    setPosition(release.location);
    if (release.pointer->type->isUniform())
        callC(builder, "free", builder.getVoidTy(), pointer);
    else
        forEachLane([&](llvm::Value *lane) {
            callC(builder, "free", builder.getVoidTy(), builder.CreateExtractElement(pointer, lane));
        });
}

llvm::Value *FunctionEmitter::emitAlloca(const Alloca &allocation) {
    llvm::AllocaInst *space = builder.CreateAlloca(builder.getInt8Ty(), emitValue(*allocation.bytes));
    space->setAlignment(llvm::Align(std::max(module.target.vectorBits() / 8, settings.forcedAlignment)));
    return space;
}

} // namespace weft
