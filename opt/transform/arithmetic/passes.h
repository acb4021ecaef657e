// The passes that find cheaper forms of arithmetic, and those that make it reproducible.
#pragma once

#include "opt/context.h"

namespace weft::transform::arithmetic {

FunctionPass contractProducts, findMinMax, findSaturation, expandDivision, divideByConstants, narrowArithmetic;
// Only under --opt=reproducible.
FunctionPass defineOutOfRange, canonicaliseNans, bypassNanChecks, fenceNanChecks;

} // namespace weft::transform::arithmetic
