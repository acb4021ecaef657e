// The performance warning for a gather or scatter that stays one.
#pragma once

#include "opt/context.h"
#include "opt/memory/access.h"
#include "opt/memory/symbols.h"

namespace weft {

/// Says that `access` goes lane by lane, and what in `shape` is the reason.
void warnOfLaneAccess(const Access &access, const LaneShape &shape, const Symbols &symbols, const PassContext &context);

} // namespace weft
