// Turns random bits into the values that buffers and literals hold.
#pragma once

#include "tests/random/types.h"

namespace weft::random {

/// A number between 1/8 and 32 in magnitude that uses all its precision, so that its products are rounded.
Value ordinaryReal(std::uint64_t hash, Type type);

/// A whole number of at most `bits`, or any floating-point value if that is `kAnyReal`. Zeros, the ends of the range,
/// denormals, infinities and NaN are common, since they are where operations go wrong.
Value sample(std::uint64_t hash, Type type, unsigned bits);

} // namespace weft::random
