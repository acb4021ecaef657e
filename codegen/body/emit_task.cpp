// `launch`, `sync` and the entry points of tasks, on ISPC's tasking interface.

#include "codegen/body/function_emitter.h"
#include "target/libc_calls.h"

namespace weft {
namespace {

/// What a launch hands to its tasks: the arguments, and then the mask.
struct ArgumentBlock {
    ArgumentBlock(const Type *task, TypeTable &types) : parts(task->parameters.begin(), task->parameters.end()) {
        if (takesMask(task))
            parts.push_back(types.number(Scalar::Bool, Variability::Varying));
        for (const Type *part : parts) {
            offsets.push_back(llvm::alignTo(size, types.alignmentOf(part)));
            size = offsets.back() + types.sizeOf(part);
            alignment = std::max(alignment, types.alignmentOf(part));
        }
        size = llvm::alignTo(std::max<std::uint64_t>(size, 1), alignment);
    }

    llvm::SmallVector<const Type *> parts;
    llvm::SmallVector<std::uint64_t> offsets;
    std::uint64_t size = 0;
    std::uint64_t alignment = 16;
};

} // namespace

llvm::Value *FunctionEmitter::taskHandle() {
    if (!launchedTasks) {
        launchedTasks = allocate(builder.getPtrTy(), "tasks");
        llvm::IRBuilder<>(prologue->getTerminator())
            .CreateStore(llvm::Constant::getNullValue(builder.getPtrTy()), launchedTasks);
    }
    return launchedTasks;
}

void FunctionEmitter::emitLaunch(const Launch &launch) {
    Values counts = emitArguments(launch.counts);
    llvm::Value *task = emitValue(*launch.task);
    Values arguments = emitArguments(launch.arguments);
    setPosition(launch.location);
    startTasks(taskHandle(), task, launch.task->type->element, std::move(arguments), std::move(counts));
}

void FunctionEmitter::startTasks(llvm::Value *handle, llvm::Value *task, const Type *type, Values arguments,
                                 Values counts) {
    counts.resize(3, builder.getInt32(1));
    arguments.push_back(mask);
    const ArgumentBlock block(type, types);
    llvm::Value *data = callC(builder, "ISPCAlloc", builder.getPtrTy(),
                              {handle, builder.getInt64(block.size), builder.getInt32(block.alignment)});
    for (auto [value, part, offset] : llvm::zip(arguments, block.parts, block.offsets)) {
        llvm::Value *slot = builder.CreatePtrAdd(data, builder.getInt64(offset));
        store({.pointer = slot, .type = part, .isLocal = true, .declaredUnder = mask}, value, part);
    }
    callC(builder, "ISPCLaunch", builder.getVoidTy(), {handle, task, data, counts[0], counts[1], counts[2]});
}

void FunctionEmitter::emitSync() {
    waitForTasks(taskHandle());
}

void FunctionEmitter::waitForTasks(llvm::Value *handle) {
    llvm::Value *launched = builder.CreateLoad(builder.getPtrTy(), handle);
    emitEither(builder.CreateIsNotNull(launched), [&](bool hasLaunched) {
        if (hasLaunched) {
            callC(builder, "ISPCSync", builder.getVoidTy(), launched);
            builder.CreateStore(llvm::Constant::getNullValue(builder.getPtrTy()), handle);
        }
        return nullptr;
    });
}

FunctionEmitter::Values FunctionEmitter::loadTaskArguments(const Type *task) {
    const ArgumentBlock block(task, types);
    Values arguments;
    for (auto [type, offset] : llvm::zip(block.parts, block.offsets)) {
        llvm::Value *value = load({builder.CreatePtrAdd(function.getArg(0), builder.getInt64(offset)), type}, type);
        // The tasks of one launch share the block, and each may change its parameters.
        if (livesInMemory(type)) {
            const Address own = allocate(type, "argument");
            store(own, value, type);
            value = own.pointer;
        }
        arguments.push_back(value);
    }
    return arguments;
}

void FunctionEmitter::emitTaskEntry(const Function &source) {
    beginFunction(source, /*isWrapper=*/true);
    Values arguments = loadTaskArguments(source.type);
    if (takesMask(source.type))
        mask = arguments.pop_back_val();
    for (llvm::Argument &variable : llvm::drop_begin(function.args()))
        arguments.push_back(&variable);
    callBody(source, arguments, nullptr);
    builder.CreateRetVoid();
    finishFunction();
}

} // namespace weft
