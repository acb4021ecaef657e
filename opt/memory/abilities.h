// What each target's memory instructions can do, and when they beat scalar code.
#pragma once

#include "opt/context.h"
#include "opt/memory/access.h"

namespace weft {

struct MemoryAbilities {
    /// The smallest element that a masked load or store takes; more than 8 if there is none.
    unsigned maskedElementBytes;
    /// The fewest lanes for which the gather instruction is no slower than scalar loads, all on and under a mask.
    unsigned gatherLanes;
    unsigned maskedGatherLanes;
    /// The same for the scatter instruction.
    unsigned scatterLanes;
    unsigned maskedScatterLanes;
    /// The smallest element that one instruction can move anywhere within a register, and among two registers.
    unsigned permutedElementBytes;
    unsigned twoRegisterElementBytes;

    /// Whether a gather or scatter is best done by the instruction.
    bool hasInstructionFor(const Access &access) const;
};

MemoryAbilities memoryAbilities(const PassContext &context);

} // namespace weft
