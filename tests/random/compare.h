// The checks on what a program has left in a buffer. Each describes the first fault that it finds, or gives "". Any NaN
// is as good as another.
#pragma once

#include "tests/random/oracle.h"

#include <llvm/ADT/ArrayRef.h>

namespace weft::random {

using Bytes = llvm::ArrayRef<std::uint8_t>;

/// Against the oracle, which knows the open values too unless the compiler may fuse.
std::string findWrongByte(const Buffer &buffer, const Image &image, Bytes actual, bool mayFuse);

/// Among the open values that the same code made from equal inputs.
std::string findUnevenValues(const Image &image, Bytes actual);

/// Among the open values, between two compilations of the same final IR.
std::string findDifferentValues(const Image &image, Bytes first, Bytes second);

} // namespace weft::random
