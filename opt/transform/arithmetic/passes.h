// The passes that find cheaper forms of arithmetic.
#pragma once

#include "opt/context.h"

namespace weft::transform::arithmetic {

FunctionPass contractProducts, findMinMax, findSaturation, expandDivision, divideByConstants, narrowArithmetic;

} // namespace weft::transform::arithmetic
