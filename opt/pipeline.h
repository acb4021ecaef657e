// From width-generic IR to machine code.
#pragma once

#include "opt/context.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft {

/// Aids for working on the compiler.
struct Inspection {
    /// Where to print the module after each pass, if anywhere.
    llvm::raw_ostream *printAfterEach = nullptr;
    /// Whether to run LLVM's verifier after each pass.
    bool verifyEach = false;
};

/// All that LLVM makes a target machine from.
struct MachineDescription {
    std::string cpu;
    std::string features;
    llvm::CodeGenOptLevel level;
    llvm::CodeModel::Model codeModel;
    llvm::TargetOptions options;
};

MachineDescription describeMachine(const Target &target, const Settings &settings);
/// The same for `optimise`, whose LLVM passes must leave the choice of gather and scatter instructions to weft.
MachineDescription describeOptimiserMachine(const Target &target, const Settings &settings);

/// A module takes its triple and data layout from the result.
std::unique_ptr<llvm::TargetMachine> createMachine(const MachineDescription &description);

/// Optimises `module` and lowers every builtin. It stops early if a pass reports an error.
///
/// From here on, LLVM's errors about `module` go to the context's diagnostics, and its warnings are dropped.
void optimise(llvm::Module &module, llvm::TargetMachine &machine, const PassContext &context,
              const Inspection &inspection = {});

/// Runs passes of weft's and of LLVM's, given in the syntax of LLVM's `opt -passes`. Fails if one is unknown.
llvm::Error runPasses(llvm::ArrayRef<llvm::StringRef> passes, llvm::Module &module, llvm::TargetMachine &machine,
                      const PassContext &context, const Inspection &inspection);

/// Writes an object file or assembly. The back end can still report errors.
void emitMachineCode(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType kind,
                     llvm::raw_pwrite_stream &out);

} // namespace weft
