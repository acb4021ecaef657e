// From width-generic IR to machine code.
#pragma once

#include "opt/context.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft {

/// LLVM's description of `target`. A module takes its triple and data layout from it.
std::unique_ptr<llvm::TargetMachine> createMachine(const Target &target, const Settings &settings);

/// Optimises `module` and lowers every builtin. It stops early if a pass reports an error.
void optimise(llvm::Module &module, llvm::TargetMachine &machine, const PassContext &context);

/// Writes an object file or assembly.
void emitMachineCode(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType kind,
                     llvm::raw_pwrite_stream &out);

} // namespace weft
