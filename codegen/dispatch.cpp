// The dispatch object. Each entry point is one jump through a slot, which its first call fills in:
//
//     f:        jump to *f.slot                     f.slot starts as f.choose
//     f.choose: f.slot = the best f_<suffix> that may run; jump there
//
// A public global is defined here once. Where the variants disagree on its first value, as they do on `programCount` or
// the address of a function, each keeps its own and a constructor copies in that of the variant that will run.
#include "codegen/dispatch.h"

#include "builtins/libc_calls.h"
#include "codegen/dispatch_cpu.h"
#include "codegen/module/symbols.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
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

/// Before the constructors that a program can have.
constexpr int kConstructorPriority = 100;

/// One variant's definition of a function or a global.
template <typename T> struct Version {
    unsigned variant;
    T *value;
};

/// The versions of each name, from the least preferred.
template <typename T> using Versions = llvm::MapVector<StringRef, llvm::SmallVector<Version<T>>>;

Versions<llvm::Function> findEntryPoints(llvm::ArrayRef<DispatchVariant> variants) {
    Versions<llvm::Function> entries;
    for (const auto [index, variant] : llvm::enumerate(variants)) {
        const std::string &suffix = variant.settings.symbolSuffix;
        for (const Function *function : variant.program.functions) {
            if (!function->body || (function->linkage != Function::Export && function->linkage != Function::ExternC))
                continue;
            const std::string symbol = cSymbol(*function) + suffix;
            llvm::Function *code = variant.module.getFunction(symbol);
            if (code && !code->hasLocalLinkage())
                entries[code->getName().drop_back(suffix.size())].push_back({static_cast<unsigned>(index), code});
        }
    }
    return entries;
}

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

/// The C library may clear the upper parts of the vector registers.
bool takesVectors(const llvm::Function &function) {
    return llvm::any_of(function.args(), [](const llvm::Argument &argument) {
        return argument.getType()->isVectorTy() || argument.getType()->isAggregateType();
    });
}

class Dispatcher {
public:
    Dispatcher(llvm::ArrayRef<DispatchVariant> variants, Diagnostics &diagnostics, llvm::Module &module)
        : variants(variants), diagnostics(diagnostics), module(module), builder(module.getContext()) {}

    void emit() {
        module.setPICLevel(variants.front().module.getPICLevel());
        runnableVariants = emitRunnableVariants(variants, module);
        choice = emitChoice();
        for (const auto &[name, versions] : findGlobals(variants))
            shareGlobal(name, versions);
        for (const auto &[variant, globals] : described)
            llvm::appendToCompilerUsed(variants[variant].module, globals);
        for (const auto &[name, versions] : findEntryPoints(variants))
            emitEntryPoint(name, versions);
        if (constructorEnd) {
            builder.SetInsertPoint(constructorEnd);
            builder.CreateRetVoid();
        }
    }

private:
    llvm::Function *beginFunction(llvm::FunctionType *type, GlobalValue::LinkageTypes linkage,
                                  const llvm::Twine &name) {
        auto *function = llvm::Function::Create(type, linkage, name, module);
        function->setUWTableKind(llvm::UWTableKind::Default);
        builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
        return function;
    }

    /// Moves to the end of the constructor, and returns the variants that may run.
    Value *continueConstructor() {
        if (!constructorEnd) {
            llvm::Function *constructor = beginFunction(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                        GlobalValue::InternalLinkage, "weft.initialise");
            llvm::appendToGlobalCtors(module, constructor, kConstructorPriority);
            constructorEnd = builder.GetInsertBlock();
            builder.CreateCall(runnableVariants);
        }
        builder.SetInsertPoint(constructorEnd);
        return &constructorEnd->front();
    }

    /// `value` if `variant` is one of `runnable`.
    Value *prefer(Value *runnable, unsigned variant, Value *value, Value *otherwise) {
        return builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(runnable, 1U << variant)), value,
                                    otherwise);
    }

    void warnOfSize(StringRef name) {
        for (const Variable *variable : variants.front().program.globals)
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
        Value *runnable = continueConstructor();
        Value *from = &shared;
        Value *size = builder.getInt64(0);
        for (const auto &[variant, global] : versions) {
            const std::string name = (shared.getName() + ".first" + variants[variant].settings.symbolSuffix).str();
            auto *kept = new GlobalVariable(*global->getParent(), global->getValueType(), true,
                                            GlobalValue::ExternalLinkage, global->getInitializer(), name);
            kept->setVisibility(GlobalValue::HiddenVisibility);
            from = prefer(runnable, variant, module.getOrInsertGlobal(name, builder.getInt8Ty()), from);
            size = prefer(runnable, variant, builder.getInt64(sizeOf(*global)), size);
        }
        builder.CreateMemCpy(&shared, llvm::Align(), from, llvm::Align(), size);
    }

    /// Begins a function that ends by jumping to another with the arguments that it was given. LLVM lets a variadic
    /// function do that without knowing them, but only in C's convention.
    llvm::Function *beginThunk(const Version<llvm::Function> &model, GlobalValue::LinkageTypes linkage,
                               const llvm::Twine &name) {
        if (model.value->getCallingConv() == llvm::CallingConv::C || model.variant != 0) {
            llvm::Function *thunk = beginFunction(llvm::FunctionType::get(builder.getVoidTy(), true), linkage, name);
            thunk->addFnAttr("thunk");
            return thunk;
        }
        llvm::Function *thunk = beginFunction(model.value->getFunctionType(), linkage, name);
        thunk->setCallingConv(model.value->getCallingConv());
        thunk->setAttributes(model.value->getAttributes().removeFnAttributes(module.getContext()));
        return thunk;
    }

    void jumpTo(Value *destination) {
        llvm::Function *thunk = builder.GetInsertBlock()->getParent();
        const llvm::SmallVector<Value *> arguments(llvm::make_pointer_range(thunk->args()));
        llvm::CallInst *call = builder.CreateCall(thunk->getFunctionType(), destination, arguments);
        call->setTailCallKind(llvm::CallInst::TCK_MustTail);
        call->setCallingConv(thunk->getCallingConv());
        call->setAttributes(thunk->getAttributes().removeFnAttributes(module.getContext()));
        if (call->getType()->isVoidTy())
            builder.CreateRetVoid();
        else
            builder.CreateRet(call);
    }

    /// `ptr (ptr versions, ptr description)`: the best that may run of a table with an entry, perhaps null, for each
    /// variant. If there is none, the program stops.
    llvm::Function *emitChoice() {
        llvm::Type *pointer = builder.getPtrTy();
        llvm::Function *function = beginFunction(llvm::FunctionType::get(pointer, {pointer, pointer}, false),
                                                 GlobalValue::InternalLinkage, "weft.choose");
        // It saves the arguments' registers, so that each entry point need not.
        function->setCallingConv(llvm::CallingConv::PreserveAll);
        Value *runnable = builder.CreateCall(runnableVariants);
        Value *best = llvm::Constant::getNullValue(pointer);
        for (unsigned variant = 0; variant < variants.size(); ++variant) {
            Value *code =
                builder.CreateLoad(pointer, builder.CreateConstGEP1_32(pointer, function->getArg(0), variant));
            best = builder.CreateSelect(builder.CreateIsNull(code), best, prefer(runnable, variant, code, best));
        }
        auto *none = llvm::BasicBlock::Create(module.getContext(), "", function);
        auto *found = llvm::BasicBlock::Create(module.getContext(), "", function);
        builder.CreateCondBr(builder.CreateIsNull(best), none, found);
        builder.SetInsertPoint(none);
        emitAbort(builder, "weft: cannot call %s, and this CPU, the system or WEFT_MAX_ISA allows none of those",
                  function->getArg(1));
        builder.CreateUnreachable();
        builder.SetInsertPoint(found);
        builder.CreateRet(best);
        return function;
    }

    Value *chooseVersion(StringRef name, llvm::ArrayRef<Version<llvm::Function>> versions) {
        llvm::FunctionType *type = builder.GetInsertBlock()->getParent()->getFunctionType();
        std::vector<llvm::Constant *> entries(variants.size(), llvm::Constant::getNullValue(builder.getPtrTy()));
        std::vector<StringRef> targets;
        for (const auto &[variant, code] : versions) {
            entries[variant] =
                llvm::cast<llvm::Constant>(module.getOrInsertFunction(code->getName(), type).getCallee());
            targets.emplace_back(variants[variant].target.name);
        }
        auto *tableType = llvm::ArrayType::get(builder.getPtrTy(), entries.size());
        auto *table = new GlobalVariable(module, tableType, true, GlobalValue::PrivateLinkage,
                                         llvm::ConstantArray::get(tableType, entries), name + ".versions");
        const std::string description = ("'" + name + "': it was compiled for " + llvm::join(targets, ", ")).str();
        llvm::CallInst *best = builder.CreateCall(choice, {table, builder.CreateGlobalString(description)});
        best->setCallingConv(choice->getCallingConv());
        return best;
    }

    void emitEntryPoint(StringRef name, llvm::ArrayRef<Version<llvm::Function>> versions) {
        // Once the constructor has asked which variants may run, choosing among them calls nothing in libc.
        if (llvm::any_of(versions, [](const auto &version) { return takesVectors(*version.value); }))
            continueConstructor();

        llvm::Function *chooser = beginThunk(versions.front(), GlobalValue::InternalLinkage, name + ".choose");
        auto *slot = new GlobalVariable(module, builder.getPtrTy(), false, GlobalValue::InternalLinkage, chooser,
                                        name + ".slot");
        Value *best = chooseVersion(name, versions);
        builder.CreateStore(best, slot)->setAtomic(llvm::AtomicOrdering::Release);
        jumpTo(best);

        beginThunk(versions.front(), GlobalValue::ExternalLinkage, name);
        llvm::LoadInst *chosen = builder.CreateLoad(builder.getPtrTy(), slot);
        chosen->setAtomic(llvm::AtomicOrdering::Acquire);
        jumpTo(chosen);
    }

    llvm::ArrayRef<DispatchVariant> variants;
    Diagnostics &diagnostics;
    llvm::Module &module;
    llvm::IRBuilder<> builder;
    llvm::Function *runnableVariants = nullptr;
    llvm::Function *choice = nullptr;
    /// For each variant, the shared globals that its debug information describes.
    llvm::MapVector<unsigned, std::vector<GlobalValue *>> described;
    /// The constructor's one block, once something needs it.
    llvm::BasicBlock *constructorEnd = nullptr;
};

} // namespace

void emitDispatcher(llvm::ArrayRef<DispatchVariant> variants, Diagnostics &diagnostics, llvm::Module &module) {
    Dispatcher(variants, diagnostics, module).emit();
}

} // namespace weft
