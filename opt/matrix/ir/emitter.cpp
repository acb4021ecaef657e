#include "opt/matrix/ir/emitter.h"

#include "opt/matrix/ir/routines.h"

#include <llvm/Support/FormatVariadic.h>

namespace weft::matrix {
namespace {

using namespace llvm;

void addPromises(Function &routine, MemoryEffects effects) {
    // Loops over a few cache lines are faster than the calls to libc that LLVM would make of them.
    routine.addFnAttr("no-builtins");
    routine.setWillReturn();
    routine.setNoSync();
    routine.setDoesNotFreeMemory();
    routine.setMemoryEffects(effects);
    for (Argument &parameter : routine.args())
        if (parameter.getType()->isPointerTy())
            parameter.addAttr(Attribute::getWithCaptureInfo(routine.getContext(), CaptureInfo::none()));
}

} // namespace

void MatrixEmitter::call(const Twine &name, ArrayRef<Value *> arguments, Body body, MemoryEffects effects) const {
    callRoutine(builder, "weft.matrix." + name, arguments, [&](IRBuilderBase &inside, ArrayRef<Value *> parameters) {
        body({inside, context}, parameters);
        addPromises(*inside.GetInsertBlock()->getParent(), effects);
    });
}

AllocaInst *MatrixEmitter::allocate(Type *type, const Twine &name) const {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

AllocaInst *MatrixEmitter::allocateBytes(std::uint64_t bytes, const Twine &name) const {
    return matrix::allocateBytes(builder, bytes, name);
}

std::string nameOf(const MatrixShape &shape) {
    constexpr std::array kRoles{"a", "b", "acc"};
    return formatv("{0}.{1}x{2}xi{3}", kRoles[static_cast<unsigned>(shape.role)], shape.rows, shape.columns,
                   8 * shape.elementBytes());
}

} // namespace weft::matrix
