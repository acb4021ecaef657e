// Each entry point is one jump through a slot, which its first call fills in:
//
//     f:        jump to *f.slot                     f.slot starts as f.choose
//     f.choose: f.slot = the best f_<suffix> that may run; jump there
#include "codegen/dispatch/object.h"
#include "codegen/module/symbols.h"
#include "target/libc_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>

namespace weft {
namespace {

using llvm::GlobalValue;
using llvm::GlobalVariable;
using llvm::StringRef;
using llvm::Value;

Versions<llvm::Function> findEntryPoints(llvm::ArrayRef<DispatchVariant> variants) {
    Versions<llvm::Function> entries;
    for (const auto [index, variant] : llvm::enumerate(variants)) {
        const std::string &suffix = variant.settings.symbolSuffix;
        for (const Function *function : functionsOf(variant)) {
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

/// The C library may clear the upper parts of the vector registers.
bool takesVectors(const llvm::Function &function) {
    return llvm::any_of(function.args(), [](const llvm::Argument &argument) {
        return argument.getType()->isVectorTy() || argument.getType()->isAggregateType();
    });
}

class EntryPoints {
public:
    explicit EntryPoints(DispatchObject &object)
        : object(object), variants(object.variants), module(object.module), builder(object.builder),
          choice(emitChoice()) {}

    void emit() {
        for (const auto &[name, versions] : findEntryPoints(variants))
            emitEntryPoint(name, versions);
    }

private:
    /// Begins a function that ends by jumping to another with the arguments that it was given. LLVM lets a variadic
    /// function do that without knowing them, but only in C's convention.
    llvm::Function *beginThunk(const Version<llvm::Function> &model, GlobalValue::LinkageTypes linkage,
                               const llvm::Twine &name) {
        if (model.value->getCallingConv() == llvm::CallingConv::C || model.variant != 0) {
            llvm::Function *thunk =
                object.beginFunction(llvm::FunctionType::get(builder.getVoidTy(), true), linkage, name);
            thunk->addFnAttr("thunk");
            return thunk;
        }
        llvm::Function *thunk = object.beginFunction(model.value->getFunctionType(), linkage, name);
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
        llvm::Function *function = object.beginFunction(llvm::FunctionType::get(pointer, {pointer, pointer}, false),
                                                        GlobalValue::InternalLinkage, "weft.choose");
        // It saves the arguments' registers, so that each entry point need not.
        function->setCallingConv(llvm::CallingConv::PreserveAll);
        Value *runnable = builder.CreateCall(object.runnableVariants);
        Value *best = llvm::Constant::getNullValue(pointer);
        for (unsigned variant = 0; variant < variants.size(); ++variant) {
            Value *code =
                builder.CreateLoad(pointer, builder.CreateConstGEP1_32(pointer, function->getArg(0), variant));
            best = builder.CreateSelect(builder.CreateIsNull(code), best, object.prefer(runnable, variant, code, best));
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
            object.continueConstructor();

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

    DispatchObject &object;
    llvm::ArrayRef<DispatchVariant> variants;
    llvm::Module &module;
    llvm::IRBuilder<> &builder;
    llvm::Function *choice;
};

} // namespace

void emitEntryPoints(DispatchObject &object) {
    EntryPoints(object).emit();
}

} // namespace weft
