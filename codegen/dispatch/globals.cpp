// A public global is defined once, in the dispatch object. Where the variants disagree on its first value, as they do
// on `programCount` or the address of a function, each keeps its own and a constructor copies in that of the variant
// that will run.
#include "codegen/dispatch/object.h"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace weft {
namespace {

using llvm::GlobalValue;
using llvm::GlobalVariable;
using llvm::StringRef;
using llvm::Value;

WEFT_DIAGNOSTIC(GlobalDiffersByTarget, Warning,
                "the size of '{0}' differs between the targets, so C code that shares it cannot know its layout",
                StringRef);

Versions<GlobalVariable> findGlobals(llvm::ArrayRef<DispatchVariant> variants) {
    Versions<GlobalVariable> globals;
    for (const auto [index, variant] : llvm::enumerate(variants))
        for (GlobalVariable &global : variant.module.globals())
            if (global.hasExternalLinkage() && global.hasInitializer())
                globals[global.getName()].push_back({static_cast<unsigned>(index), &global});
    return globals;
}

std::uint64_t sizeOf(const GlobalVariable &global) {
    return global.getDataLayout().getTypeAllocSize(global.getValueType());
}

/// Each variant has a context of its own, so their constants can only be compared as text.
std::string textOf(const llvm::Constant &constant) {
    std::string text;
    llvm::raw_string_ostream(text) << constant;
    return text;
}

/// Whether the first variant's initializer will do for all.
bool agreeOnValue(llvm::ArrayRef<Version<GlobalVariable>> versions) {
    const llvm::Constant &first = *versions.front().value->getInitializer();
    if (versions.front().variant != 0 || first.needsRelocation())
        return false;
    const std::string text = textOf(first);
    return llvm::all_of(versions.drop_front(),
                        [&](const auto &version) { return textOf(*version.value->getInitializer()) == text; });
}

class SharedGlobals {
public:
    SharedGlobals(DispatchObject &object, Diagnostics &diagnostics)
        : object(object), variants(object.variants), module(object.module), builder(object.builder),
          diagnostics(diagnostics) {}

    void emit() {
        for (const auto &[name, versions] : findGlobals(variants))
            shareGlobal(name, versions);
        for (const auto &[variant, globals] : described)
            llvm::appendToCompilerUsed(variants[variant].module, globals);
    }

private:
    void warnOfSize(StringRef name) {
        for (const TranslationUnit &unit : variants.front().units)
            for (const Variable *variable : unit.program->globals)
                if (variable->storage == Variable::Public && variable->name == name)
                    diagnostics.report(variable->location, GlobalDiffersByTarget, name);
    }

    void shareGlobal(StringRef name, llvm::ArrayRef<Version<GlobalVariable>> versions) {
        std::uint64_t size = 0;
        llvm::Align alignment;
        for (const auto &version : versions) {
            size = std::max(size, sizeOf(*version.value));
            alignment = std::max(alignment, version.value->getPointerAlignment(version.value->getDataLayout()));
        }
        if (llvm::any_of(versions, [&](const auto &version) { return sizeOf(*version.value) != size; }))
            warnOfSize(name);

        GlobalVariable &first = *versions.front().value;
        const bool agree = agreeOnValue(versions);
        llvm::Constant *value = agree ? first.getInitializer()
                                      : llvm::Constant::getNullValue(llvm::ArrayType::get(builder.getInt8Ty(), size));
        auto *shared = new GlobalVariable(module, value->getType(), agree && first.isConstant(),
                                          GlobalValue::ExternalLinkage, value, name);
        shared->setAlignment(alignment);
        if (!agree && llvm::any_of(versions, [](const auto &v) { return !v.value->getInitializer()->isNullValue(); }))
            copyFirstValue(*shared, versions);

        for (const auto &version : versions) {
            // The optimiser may still read a constant.
            if (version.value->isConstant())
                version.value->setLinkage(GlobalValue::AvailableExternallyLinkage);
            else
                version.value->setInitializer(nullptr);
            // The variant's debug information gives the address only while the declaration is there.
            if (variants[version.variant].settings.debugInfo)
                described[version.variant].push_back(version.value);
        }
    }

    void copyFirstValue(GlobalVariable &shared, llvm::ArrayRef<Version<GlobalVariable>> versions) {
        Value *runnable = object.continueConstructor();
        Value *from = &shared;
        Value *size = builder.getInt64(0);
        for (const auto &[variant, global] : versions) {
            const std::string name = (shared.getName() + ".first" + variants[variant].settings.symbolSuffix).str();
            auto *kept = new GlobalVariable(*global->getParent(), global->getValueType(), true,
                                            GlobalValue::ExternalLinkage, global->getInitializer(), name);
            kept->setVisibility(GlobalValue::HiddenVisibility);
            from = object.prefer(runnable, variant, module.getOrInsertGlobal(name, builder.getInt8Ty()), from);
            size = object.prefer(runnable, variant, builder.getInt64(sizeOf(*global)), size);
        }
        builder.CreateMemCpy(&shared, llvm::Align(), from, llvm::Align(), size);
    }

    DispatchObject &object;
    llvm::ArrayRef<DispatchVariant> variants;
    llvm::Module &module;
    llvm::IRBuilder<> &builder;
    Diagnostics &diagnostics;
    /// For each variant, the shared globals that its debug information describes.
    llvm::MapVector<unsigned, std::vector<GlobalValue *>> described;
};

} // namespace

void shareGlobals(DispatchObject &object, Diagnostics &diagnostics) {
    SharedGlobals(object, diagnostics).emit();
}

} // namespace weft
