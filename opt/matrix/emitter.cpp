#include "opt/matrix/emitter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

namespace weft {
namespace {

using namespace llvm;

/// A routine is built for the same machine, and under the same checks, as the function that needs it.
void inheritAttributes(Function &routine, const Function &caller) {
    for (const Attribute &attribute : caller.getAttributes().getFnAttrs()) {
        const bool isInherited =
            attribute.isStringAttribute()
                ? is_contained({"target-cpu", "target-features", "tune-cpu", "prefer-vector-width", "frame-pointer"},
                               attribute.getKindAsString())
                : is_contained({Attribute::SanitizeAddress, Attribute::UWTable}, attribute.getKindAsEnum());
        if (isInherited)
            routine.addFnAttr(attribute);
    }
}

Function *declareRoutine(Function &caller, StringRef name, ArrayRef<Value *> arguments, MemoryEffects effects) {
    LLVMContext &context = caller.getContext();
    const auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
    Function *routine = Function::Create(FunctionType::get(Type::getVoidTy(context), types, /*isVarArg=*/false),
                                         Function::InternalLinkage, name, caller.getParent());
    inheritAttributes(*routine, caller);
    routine->addFnAttr(Attribute::NoInline);
    // Loops over a few cache lines are faster than the calls to libc that LLVM would make of them.
    routine->addFnAttr("no-builtins");
    routine->setDoesNotThrow();
    routine->setWillReturn();
    routine->setNoSync();
    routine->setDoesNotFreeMemory();
    routine->setMemoryEffects(effects);
    for (Argument &parameter : routine->args())
        if (parameter.getType()->isPointerTy())
            parameter.addAttr(Attribute::getWithCaptureInfo(context, CaptureInfo::none()));
    return routine;
}

} // namespace

void MatrixEmitter::call(const Twine &name, ArrayRef<Value *> arguments, Body body, MemoryEffects effects) const {
    Function &caller = *builder.GetInsertBlock()->getParent();
    const std::string symbol = ("weft.matrix." + name).str();
    Function *routine = caller.getParent()->getFunction(symbol);
    if (!routine) {
        routine = declareRoutine(caller, symbol, arguments, effects);
        IRBuilder<> inside(BasicBlock::Create(caller.getContext(), "entry", routine));
        body({inside, target}, SmallVector<Value *>(make_pointer_range(routine->args())));
        inside.CreateRetVoid();
    }
    builder.CreateCall(routine, arguments);
}

AllocaInst *MatrixEmitter::allocate(Type *type, const Twine &name) const {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

AllocaInst *MatrixEmitter::allocateBytes(std::uint64_t bytes, const Twine &name) const {
    AllocaInst *room = allocate(ArrayType::get(builder.getInt8Ty(), bytes), name);
    room->setAlignment(Align(64));
    return room;
}

std::string nameOf(const MatrixShape &shape) {
    constexpr std::array kRoles{"a", "b", "acc"};
    return formatv("{0}.{1}x{2}xi{3}", kRoles[static_cast<unsigned>(shape.role)], shape.rows, shape.columns,
                   8 * shape.elementBytes());
}

} // namespace weft
