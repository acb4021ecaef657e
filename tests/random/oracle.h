// Says what a random program must do, by interpreting it as scalar code, one position at a time.
#pragma once

#include "tests/random/program.h"

#include <optional>

namespace weft::random {

/// A stored value whose bits depend on which products are fused. Those with the same history must be equal.
struct OpenValue {
    /// In the image.
    size_t offset = 0;
    Type type = Type::Float;
    std::uint64_t history = 0;
};

/// A buffer, from the first element that one call touches to the last.
struct Image {
    /// Where it starts, in bytes from the pointer that the program gets.
    std::int64_t start = 0;
    std::vector<std::uint8_t> before;
    /// If no product is fused.
    std::vector<std::uint8_t> after;
    std::vector<OpenValue> open;
    /// The offsets in the image of the padding of structs that were stored whole. It may hold anything.
    std::vector<size_t> padding;
    bool isWritten = false;
};

using Outcome = std::array<Image, kBuffers>;

struct Case {
    Program program;
    /// For each of its calls.
    std::vector<Outcome> expected;
};

/// The outcome of each of the program's calls, or nothing if one overflows, divides by zero, indexes wildly, branches
/// on what is fused, or lets one position touch what another writes in the same loop.
std::optional<std::vector<Outcome>> interpret(const Program &program);

/// The program for a seed. Its behaviour is defined for each of its calls.
Case generate(std::uint64_t seed);

} // namespace weft::random
