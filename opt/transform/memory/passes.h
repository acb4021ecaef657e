// The passes that choose how varying values are read from memory and written to it.
#pragma once

#include "opt/context.h"

namespace weft::transform::memory {

FunctionPass promoteVariables, sinkAddresses, wrapOffsets, foldAccesses, planAccesses, versionLoops, splitEdges,
    guardAccesses, guardNeighbours, guardAgreement, guardUnsigned, narrowGathers, shareIndices, splitConstantMasks,
    reportGathers, hoistLoads, versionStrides, guardWindows;
ModulePass absorbNanIndices, convertTables;

/// Whether `version-strides` has given a loop over channels a constant count.
bool hasGuessedChannels(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace weft::transform::memory
