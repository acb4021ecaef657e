// LLVM probes large frames and each `alloca` in a function that has the attribute `probe-stack`. It does not probe the
// room for a call's arguments where that is made at the call, as it is in a function with an `alloca`.
#include "opt/lower/stack_probes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::lower {
namespace {

using namespace llvm;

/// Half a page. LLVM leaves the last stretch of a frame or an `alloca` untouched, and what a call then puts below it
/// must still lie within a page of the last probe.
constexpr unsigned kProbeInterval = 2048;
constexpr unsigned kLargestUnprobedArguments = 1024;

/// An upper bound on the stack that the arguments of `call` take.
std::uint64_t argumentBytes(const CallInst &call) {
    const DataLayout &layout = call.getDataLayout();
    std::uint64_t bytes = 0;
    for (const Use &argument : call.args()) {
        const unsigned index = argument.getOperandNo();
        Type *type = call.isByValArgument(index) ? call.getParamByValType(index) : argument->getType();
        if (type->isSized())
            bytes += alignTo(layout.getTypeAllocSize(type).getFixedValue(), 8);
    }
    return bytes;
}

void probeArguments(Function &function) {
    bool hasDynamicSize = false;
    SmallVector<CallInst *> largeCalls;
    for (Instruction &instruction : instructions(function)) {
        if (auto *space = dyn_cast<AllocaInst>(&instruction))
            hasDynamicSize |= !space->isStaticAlloca();
        else if (auto *call = dyn_cast<CallInst>(&instruction);
                 call && argumentBytes(*call) > kLargestUnprobedArguments)
            largeCalls.push_back(call);
    }
    if (!hasDynamicSize)
        return;
    // Takes the room through an `alloca`, which is probed, and gives it back. In the entry block that would become part
    // of the frame.
    for (CallInst *call : largeCalls) {
        call->getParent()->splitBasicBlock(call);
        IRBuilder<> builder(call);
        Value *top = builder.CreateStackSave();
        Value *room = builder.CreateAlloca(builder.getInt8Ty(), builder.getInt64(argumentBytes(*call)));
        builder.CreateLoad(builder.getInt8Ty(), room, /*isVolatile=*/true);
        builder.CreateStackRestore(top);
    }
}

} // namespace

void probeStacks(Module &module) {
    for (Function &function : module) {
        if (function.isDeclaration())
            continue;
        function.addFnAttr("probe-stack", "inline-asm");
        function.addFnAttr("stack-probe-size", std::to_string(kProbeInterval));
        probeArguments(function);
    }
}

} // namespace weft::lower
