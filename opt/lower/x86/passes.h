// The passes that choose x86 instructions, and the ways round the faults of LLVM's X86 back end. Each of the latter
// has a row in the table of traps in docs/architecture.md.
#pragma once

#include "opt/context.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace weft::lower::x86 {

FunctionPass expandForTarget, expandHalf, pairProducts, packTruncations;
FunctionPass quietShifts, keepBlends, keepComparisons, sinkOffsets, fenceByteShuffles, fenceMaskedStores,
    fenceOddVectors, fenceWordProducts, fenceTernaryLogic, fenceDivisions, fenceSpreads, fenceShuffledConstants,
    fenceLoadMasks;
ModulePass preserveRegisters;

/// A pass on machine instructions, which machine.cpp puts among the back end's own.
using MachinePass = bool(llvm::MachineFunction &);
MachinePass correctTernaryLogic, keepMaskedLoads, keepMaskExtensions, keepProbesAtEntry, probeByLoads, keepLiveMasks,
    alignLoops, widenConstants;

} // namespace weft::lower::x86
