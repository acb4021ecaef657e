#include "builtins/calls.h"

#include <llvm/IR/Module.h>

namespace weft {
namespace {

using llvm::MemoryEffects;
using llvm::ModRefInfo;

void mangle(llvm::raw_ostream &out, llvm::Type *type) {
    if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
        out << 'v' << vector->getNumElements();
        mangle(out, vector->getElementType());
    } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) {
        out << 'a' << array->getNumElements();
        mangle(out, array->getElementType());
    } else if (type->isPointerTy()) {
        out << 'p';
    } else if (type->isFloatingPointTy()) {
        out << (type->isBFloatTy() ? "bf" : "f") << type->getScalarSizeInBits();
    } else {
        type->print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
    }
}

MemoryEffects memoryEffectsOf(Effects effects) {
    switch (effects) {
    case Effects::Pure:
        return MemoryEffects::none();
    case Effects::ReadsArguments:
        return MemoryEffects::argMemOnly(ModRefInfo::Ref);
    case Effects::WritesArguments:
        return MemoryEffects::argMemOnly(ModRefInfo::Mod);
    case Effects::UpdatesArguments:
        return MemoryEffects::argMemOnly();
    case Effects::ReadsAnything:
        return MemoryEffects::readOnly().getWithoutLoc(llvm::IRMemLocation::InaccessibleMem);
    case Effects::WritesAnything:
        return MemoryEffects::writeOnly().getWithoutLoc(llvm::IRMemLocation::InaccessibleMem);
    case Effects::HiddenState:
        return MemoryEffects::inaccessibleMemOnly();
    case Effects::HiddenStateAndReadsArguments:
        return MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref);
    case Effects::HiddenStateAndUpdatesArguments:
        return MemoryEffects::inaccessibleOrArgMemOnly();
    case Effects::Unknown:
        return MemoryEffects::unknown();
    }
    llvm_unreachable("unknown effects");
}

} // namespace

void describeBuiltin(llvm::Function &declaration, Builtin builtin) {
    const Effects effects = infoOf(builtin).effects;
    declaration.setDoesNotThrow();
    if (effects == Effects::Unknown)
        return;
    const MemoryEffects memory = memoryEffectsOf(effects);
    declaration.setMemoryEffects(memory);
    declaration.setNoSync();
    declaration.setDoesNotFreeMemory();
    declaration.addFnAttr(llvm::Attribute::NoCallback);
    if (llvm::isNoModRef(memory.getModRef(llvm::IRMemLocation::InaccessibleMem)))
        declaration.setWillReturn();
    if (effects == Effects::Pure)
        declaration.setSpeculatable();
    if (effects == Effects::Pure || !memory.onlyAccessesInaccessibleOrArgMem())
        return;
    for (llvm::Argument &argument : declaration.args())
        if (argument.getType()->isPointerTy())
            argument.addAttr(llvm::Attribute::getWithCaptureInfo(declaration.getContext(), llvm::CaptureInfo::none()));
}

llvm::CallInst *callBuiltin(llvm::IRBuilderBase &builder, Builtin builtin, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments) {
    const BuiltinInfo &info = infoOf(builtin);
    llvm::SmallString<64> name;
    llvm::raw_svector_ostream out(name);
    out << kBuiltinPrefix << info.spelling << '.';
    mangle(out, result);
    llvm::SmallVector<llvm::Type *> parameters;
    for (llvm::Value *argument : arguments) {
        parameters.push_back(argument->getType());
        mangle(out << '.', argument->getType());
    }

    llvm::Module &module = *builder.GetInsertBlock()->getModule();
    llvm::Function *declaration = module.getFunction(name);
    if (!declaration) {
        declaration = llvm::Function::Create(llvm::FunctionType::get(result, parameters, /*isVarArg=*/false),
                                             llvm::Function::ExternalLinkage, name, module);
        describeBuiltin(*declaration, builtin);
    }
    return builder.CreateCall(declaration, arguments);
}

std::optional<Builtin> builtinOf(const llvm::Value *value) {
    if (const auto *call = llvm::dyn_cast<llvm::CallInst>(value))
        value = call->getCalledOperand();
    const auto *function = llvm::dyn_cast<llvm::Function>(value);
    if (!function || function->isIntrinsic() || !function->isDeclaration())
        return std::nullopt;
    return findBuiltin(function->getName());
}

llvm::CallInst *asBuiltinCall(llvm::Value *value, Builtin builtin) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(value);
    return call && builtinOf(call) == builtin ? call : nullptr;
}

} // namespace weft
