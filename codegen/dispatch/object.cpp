#include "codegen/dispatch/object.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace weft {

DispatchObject::DispatchObject(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module)
    : variants(variants), module(module), builder(module.getContext()),
      runnableVariants(emitRunnableVariants(variants, module)) {}

llvm::Function *DispatchObject::beginFunction(llvm::FunctionType *type, llvm::GlobalValue::LinkageTypes linkage,
                                              const llvm::Twine &name) {
    auto *function = llvm::Function::Create(type, linkage, name, module);
    function->setUWTableKind(llvm::UWTableKind::Default);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
    return function;
}

llvm::Value *DispatchObject::continueConstructor() {
    constexpr int kBeforeThoseOfPrograms = 100;
    if (!constructorBody) {
        llvm::Function *constructor = beginFunction(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                    llvm::GlobalValue::InternalLinkage, "weft.initialise");
        llvm::appendToGlobalCtors(module, constructor, kBeforeThoseOfPrograms);
        constructorBody = builder.GetInsertBlock();
        builder.CreateCall(runnableVariants);
        builder.CreateRetVoid();
    }
    builder.SetInsertPoint(constructorBody->getTerminator());
    return &constructorBody->front();
}

llvm::Value *DispatchObject::prefer(llvm::Value *runnable, unsigned variant, llvm::Value *value,
                                    llvm::Value *otherwise) {
    return builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(runnable, 1U << variant)), value, otherwise);
}

std::vector<const Function *> functionsOf(const DispatchVariant &variant) {
    std::vector<const Function *> functions;
    for (const TranslationUnit &unit : variant.units)
        llvm::append_range(functions, unit.program->functions);
    return functions;
}

void emitDispatcher(llvm::ArrayRef<DispatchVariant> variants, Diagnostics &diagnostics, llvm::Module &module) {
    module.setPICLevel(variants.front().module.getPICLevel());
    DispatchObject object(variants, module);
    shareGlobals(object, diagnostics);
    emitEntryPoints(object);
}

} // namespace weft
