// Whether a variant needs Linux's permission to use tiles. The permission raises the least size of a signal stack for
// the whole process, so a file with no tile code does not ask for it.
#include "codegen/dispatch/object.h"

#include "builtins/calls.h"
#include "codegen/module/symbols.h"
#include "target/libc_calls.h"

namespace weft {
namespace {

constexpr Builtin kTileInstructions[] = {
#define WEFT_BUILTIN(Name, spelling, effects, family) Builtin::Name,
#include "builtins/amx.def"
#undef WEFT_BUILTIN
};

bool callsAny(const llvm::Module &module, llvm::ArrayRef<Builtin> builtins) {
    return llvm::any_of(module, [&](const llvm::Function &function) {
        const std::optional<Builtin> builtin = builtinOf(&function);
        return builtin && llvm::is_contained(builtins, *builtin);
    });
}

/// Such a call goes straight to the other object's variant for the same target, past that object's dispatcher.
bool callsAnotherObject(const DispatchVariant &variant) {
    return llvm::any_of(functionsOf(variant), [&](const Function *function) {
        if (function->body || function->linkage == Function::ExternC)
            return false;
        const llvm::Function *callee =
            variant.module.getFunction(maskedSymbol(*function, variant.target) + variant.settings.symbolSuffix);
        return callee && callee->isDeclaration();
    });
}

} // namespace

llvm::Value *emitMayUseTiles(llvm::IRBuilderBase &builder, const DispatchVariant &variant) {
    if (!variant.target.has("amx-tile") || variant.settings.amx == AmxMode::Vector)
        return builder.getFalse();
    if (callsAny(variant.module, kTileInstructions))
        return builder.getTrue();
    if (!callsAny(variant.module, Builtin::MatrixMad) && !callsAnotherObject(variant))
        return builder.getFalse();

    // Whether a product or another object uses tiles is not known yet. A weak reference lets the linker answer: it is
    // null unless some object of the program has tile code.
    llvm::GlobalVariable *permitted =
        builder.GetInsertBlock()->getModule()->getOrInsertGlobal(kTilesPermitted, builder.getInt8Ty());
    permitted->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
    return builder.CreateIsNotNull(permitted);
}

} // namespace weft
