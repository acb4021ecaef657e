// The passes that reshape loops.
#pragma once

#include "opt/context.h"

namespace weft::transform::loops {

FunctionPass splitForeach, splitDivergentLoops, markArrayLoops, carryStores, widenGangs, interleaveLoops,
    chooseUnrolling, countInVectors, hoistBranches, unrollFully, refillLanes, markFoldingLoops;

} // namespace weft::transform::loops
