// Carries out a group of gathers or scatters with constant offsets as vector accesses and shuffles.
//
// The lanes are cut into segments that have one pattern of offsets: the whole gang, the rows of a tile, or 16 bytes
// where the target's shuffles reach no further. A segment's window runs from the lowest element that it touches to the
// highest, and is accessed in pieces.
//
// With all lanes on, a load may read the gaps in a window: it is shorter than a page and both its ends are read anyway.
// Stores mask the gaps out, and so does every access under a mask.
#pragma once

#include "opt/memory/abilities.h"
#include "opt/memory/groups.h"

namespace weft {

struct WindowPlan {
    unsigned segmentLanes;
    /// The start of a window, in bytes from the leader's address in the segment's first lane.
    std::int64_t start;
    /// For each member and each lane of a segment, the element of the window that it touches.
    llvm::SmallVector<llvm::SmallVector<int>, 4> elements;
    bool isMasked;
    unsigned pieceElements;
    llvm::SmallVector<int> pieceStarts;
    /// Roughly, in instructions.
    unsigned cost;
};

/// The cheapest plan for a group whose shape is known, if there is any.
std::optional<WindowPlan> planWindows(const Group &group, const PassContext &context);

void emitWindows(const Group &group, const WindowPlan &plan, Symbols &symbols, Replacements &replacements);

} // namespace weft
