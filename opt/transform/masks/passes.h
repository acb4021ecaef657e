// The passes that remove masking, and keep scalar what is the same in all lanes.
#pragma once

#include "opt/context.h"

namespace weft::transform::masks {

FunctionPass foldMasks, blendLocals, forgetLocals, narrowBools, ifConvert, dropDeadLanes, relaxBlends, splitCounters,
    scalariseUniforms, foldComparisons, forwardMaskedStores, reuseLoads, mergeStores, unmaskStores, unswitchMasks,
    promoteMasked, copyCoherentArms, sinkBlends, flattenNarrowLoops, unmaskEarly, sinkValues;

/// Whether `function` has a loop that `flatten-narrow-loops` looks at.
bool hasNarrowBranches(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace weft::transform::masks
