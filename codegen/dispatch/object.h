// The dispatch object while it is being built, and the parts that fill it.
#pragma once

#include "codegen/dispatch.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>

namespace weft {

/// One variant's definition of a function or a global.
template <typename T> struct Version {
    unsigned variant;
    T *value;
};

/// The versions of each name, from the least preferred.
template <typename T> using Versions = llvm::MapVector<llvm::StringRef, llvm::SmallVector<Version<T>>>;

class DispatchObject {
public:
    DispatchObject(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module);

    /// Adds a function, and moves the builder into it.
    llvm::Function *beginFunction(llvm::FunctionType *type, llvm::GlobalValue::LinkageTypes linkage,
                                  const llvm::Twine &name);
    /// Moves to the end of the constructor, which the first call adds, and returns the variants that may run.
    llvm::Value *continueConstructor();
    /// `value` if `variant` is one of `runnable`.
    llvm::Value *prefer(llvm::Value *runnable, unsigned variant, llvm::Value *value, llvm::Value *otherwise);

    llvm::ArrayRef<DispatchVariant> variants;
    llvm::Module &module;
    llvm::IRBuilder<> builder;
    llvm::Function *runnableVariants;

private:
    /// The constructor's one block, once something needs it.
    llvm::BasicBlock *constructorBody = nullptr;
};

/// The functions of all the variant's source files.
std::vector<const Function *> functionsOf(const DispatchVariant &variant);

/// Defines `i32 ()`, which returns a bit for each variant that may run. It works that out once, on any thread.
llvm::Function *emitRunnableVariants(llvm::ArrayRef<DispatchVariant> variants, llvm::Module &module);

/// An i1: whether running `variant` may lead to tile instructions.
llvm::Value *emitMayUseTiles(llvm::IRBuilderBase &builder, const DispatchVariant &variant);

void shareGlobals(DispatchObject &object, Diagnostics &diagnostics);
void emitEntryPoints(DispatchObject &object);

} // namespace weft
