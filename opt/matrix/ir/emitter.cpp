#include "opt/matrix/ir/emitter.h"

#include "opt/matrix/ir/routines.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace weft::matrix {
namespace {

using namespace llvm;

void addPromises(Function &routine, MemoryEffects effects) {
    // Loops over a few cache lines are faster than the calls to libc that LLVM would make of them.
    routine.addFnAttr("no-builtins");
    // A few branches are predicted better than a jump through a table.
    routine.addFnAttr("no-jump-tables", "true");
    routine.setWillReturn();
    routine.setNoSync();
    routine.setDoesNotFreeMemory();
    routine.setMemoryEffects(effects);
    for (Argument &parameter : routine.args())
        if (parameter.getType()->isPointerTy())
            parameter.addAttr(Attribute::getWithCaptureInfo(routine.getContext(), CaptureInfo::none()));
}

/// Gives `routine` debug information that puts all of it at `position`, and returns that place within it.
DILocation *describe(Function &routine, const DILocation &position) {
    DIBuilder debug(*routine.getParent(), /*AllowUnresolved=*/false, position.getScope()->getSubprogram()->getUnit());
    DISubprogram *scope =
        debug.createFunction(position.getFile(), routine.getName(), "", position.getFile(), position.getLine(),
                             debug.createSubroutineType(debug.getOrCreateTypeArray({})), position.getLine(),
                             DINode::FlagArtificial, DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
    debug.finalizeSubprogram(scope);
    routine.setSubprogram(scope);
    DILocation *inside = DILocation::get(routine.getContext(), position.getLine(), position.getColumn(), scope);
    routine.front().back().setDebugLoc(inside);
    return inside;
}

} // namespace

void MatrixEmitter::call(const Twine &name, ArrayRef<Value *> arguments, Body body, MemoryEffects effects) const {
    // A function with features of its own has routines of its own. So has each line under -g, since a profile and a
    // debugger should find the routine there.
    std::string fullName = ("weft.matrix." + name).str();
    if (builder.GetInsertBlock()->getParent()->hasFnAttribute("target-features"))
        fullName += ".bf16";
    const DILocation *position = context.settings.debugInfo ? builder.getCurrentDebugLocation().get() : nullptr;
    if (position)
        fullName += formatv(".{0}.{1}", sys::path::stem(position->getFilename()), position->getLine()).str();
    callRoutine(builder, fullName, arguments, [&](IRBuilderBase &inside, ArrayRef<Value *> parameters) {
        Function &routine = *inside.GetInsertBlock()->getParent();
        if (position)
            inside.SetCurrentDebugLocation(describe(routine, *position));
        body({inside, context}, parameters);
        addPromises(routine, effects);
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
