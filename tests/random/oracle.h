// Says what a random program must do, by interpreting it as scalar code, one position at a time.
#pragma once

#include "tests/random/program.h"

#include <optional>

namespace weft::random {

/// A buffer, from the first element that one call touches to the last.
struct Image {
    /// Where it starts, in bytes from the pointer that the program gets.
    std::int64_t start = 0;
    std::vector<std::uint8_t> before;
    std::vector<std::uint8_t> after;
    bool isWritten = false;
};

using Outcome = std::array<Image, kBuffers>;

/// The outcome of each of the program's calls, or nothing if one overflows, divides by zero, indexes wildly, or lets
/// one position touch what another writes in the same loop.
std::optional<std::vector<Outcome>> interpret(const Program &program);

} // namespace weft::random
