// The functions and globals of one module. Each is emitted when something first needs it.
#pragma once

#include "codegen/link/resolution.h"
#include "codegen/module/debug_info.h"
#include "codegen/module/outside_abi.h"

#include <llvm/IR/Module.h>

#include <deque>

namespace weft {

/// `threadIndex` to `taskCount2`, which a task receives after its own parameters.
constexpr unsigned kTaskVariableCount = GangValue::Mask;

class ModuleEmitter {
public:
    ModuleEmitter(Program &program, const Resolution &resolution, const Target &target, const Settings &settings,
                  Diagnostics &diagnostics, llvm::Module &module);

    void emit();

    /// The internal function that holds the code of `function`. It takes the address for a result that lives in
    /// memory, then the parameters (as the address of a copy if they live in memory), a task's variables, and the mask.
    /// It is a declaration if `resolution` has the definition in another file.
    llvm::Function *bodyOf(const Function &function);
    /// Tells the optimiser what it may assume of `argument`, which holds a parameter of `source`.
    void describePointer(const Function &source, unsigned index, llvm::Argument &argument) const;
    /// The function as other files and pointers know it, with an outside calling convention.
    llvm::Function *symbolOf(const Function &function, Convention convention = Convention::SystemV);
    /// The convention for a call by name from another file. If it is not System V, the function has both.
    Convention fastestConvention(const Function &function) const;
    /// The function that the task system calls for each share of `loop`.
    llvm::Function *taskOf(const LaunchForeach &loop);
    llvm::GlobalVariable *globalOf(const Variable &variable);

    /// An array starts on a vector boundary if it fills a vector. System V demands that of a global from 16 bytes on.
    llvm::Align alignmentOf(const Variable &variable) const;

    /// An object of `type`, as bytes in memory, that holds `value`; null if that is not known until run time.
    /// With a `lane`, the object is uniform and holds that lane of a varying value.
    llvm::Constant *constantObject(const Expr &value, const Type *type, std::optional<unsigned> lane = {});
    llvm::GlobalVariable *privateConstant(llvm::Constant *value, llvm::Align alignment);
    llvm::Constant *stringConstant(llvm::StringRef text);

    /// A function with the attributes that all of the module's definitions share.
    llvm::Function *createFunction(llvm::FunctionType *type, llvm::GlobalValue::LinkageTypes linkage,
                                   const llvm::Twine &name);

    Program &program;
    TypeTable &types;
    const Resolution &resolution;
    const Target &target;
    const Settings &settings;
    Diagnostics &diagnostics;
    llvm::Module &module;
    llvm::LLVMContext &context;
    const Representation representation;
    DebugInfo debugInfo;

private:
    struct Job {
        enum Kind : std::uint8_t { Body, Wrapper, TaskEntry, LoopTask };
        Kind kind;
        const Function *source;
        llvm::Function *function;
        bool hasMask;
        const LaunchForeach *loop = nullptr;
    };

    llvm::Function *createEntry(const Function &function, const std::string &name, bool hasMask,
                                llvm::GlobalValue::LinkageTypes linkage, Convention convention = Convention::SystemV);
    void emitBothWrappers(const Function &function);
    void claimName(llvm::GlobalValue &definition, llvm::StringRef name, SourceLocation location);
    void initialise(const Variable &variable);
    void describeGangConstants();

    llvm::DenseMap<const Function *, llvm::Function *> bodies;
    llvm::DenseMap<std::pair<const Function *, Convention>, llvm::Function *> symbols;
    llvm::DenseMap<const Variable *, llvm::GlobalVariable *> globals;
    llvm::StringMap<llvm::Constant *> strings;
    std::deque<Job> jobs;
    std::vector<const Variable *> uninitialised;
    std::vector<llvm::GlobalValue *> keptForDebugger;
};

/// Withdraws what `describePointer` promised wherever threads may synchronise. It needs the code of every source file.
void allowForOtherThreads(llvm::Module &module);

} // namespace weft
