// The ways round the faults of LLVM's X86 back end. Each is described at the head of its file, and has a row in the
// table of traps in docs/architecture.md.
#pragma once

#include "opt/context.h"

#include <llvm/IR/PassManager.h>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace weft {

// Passes on IR, which are rows of the pass table.
bool quietShifts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceByteShuffles(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool keepBlends(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceMaskedStores(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceOddVectors(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceWordProducts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceTernaryLogic(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceDivisions(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);
bool fenceSpreads(llvm::Function &function, llvm::FunctionAnalysisManager &analyses, const PassContext &context);

// Passes on machine instructions, which opt/machine.cpp puts among the back end's own.
bool correctTernaryLogic(llvm::MachineFunction &function);
bool keepMaskedLoads(llvm::MachineFunction &function);
bool keepProbesAtEntry(llvm::MachineFunction &function);
bool alignLoops(llvm::MachineFunction &function);
bool keepLiveMasks(llvm::MachineFunction &function);

} // namespace weft
