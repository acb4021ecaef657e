// Each source file becomes a module, and LLVM's linker joins them. A call into another file goes straight to the
// callee's body, which has external linkage only until then. So the optimiser cannot tell it from a call within a file.
#include "codegen/codegen.h"

#include "codegen/module/module_emitter.h"

#include <llvm/Linker/Linker.h>

namespace weft {

void emitProgram(llvm::ArrayRef<TranslationUnit> units, const Resolution &resolution, const Target &target,
                 const Settings &settings, Diagnostics &diagnostics, llvm::Module &module) {
    const auto emit = [&](const TranslationUnit &unit, llvm::Module &into) {
        into.setSourceFileName(unit.path);
        ModuleEmitter(*unit.program, resolution, target, settings, diagnostics, into).emit();
    };
    emit(units.front(), module);
    for (const TranslationUnit &unit : units.drop_front()) {
        auto part = std::make_unique<llvm::Module>(unit.path, module.getContext());
        part->setTargetTriple(module.getTargetTriple());
        part->setDataLayout(module.getDataLayout());
        emit(unit, *part);
        if (!diagnostics.hasErrors() && llvm::Linker::linkModules(module, std::move(part)))
            llvm::reportFatalInternalError("modules whose symbols were resolved do not link");
    }
    if (diagnostics.hasErrors())
        return;
    for (const auto &[function, name] : resolution.bodyNames) {
        llvm::Function *body = module.getFunction(name);
        body->setLinkage(llvm::GlobalValue::InternalLinkage);
        body->setName(function->name + ".body");
    }
    allowForOtherThreads(module);
}

} // namespace weft
