// The oracle's model of a buffer. It has no ends, and notices races.
#pragma once

#include "tests/random/oracle.h"
#include "tests/random/scalar.h"

#include <llvm/ADT/DenseMap.h>

namespace weft::random {

/// Positions are numbered from 1, across all the loops of a call.
struct Position {
    unsigned number = 0;
    /// Those from this one on may run in any order.
    unsigned firstOfLoop = 0;
};

class Memory {
public:
    /// If it is flat, all its elements start alike.
    Memory(const Buffer &buffer, std::uint64_t seed, bool isFlat) : buffer(buffer), seed(seed), isFlat(isFlat) {}

    /// Reads a value, or writes one if it is given. Returns nothing on a race, or for a part of an open value.
    std::optional<Scalar> access(std::int64_t offset, Type type, Position position, std::optional<Scalar> written);

    /// Lets the padding of an element hold anything.
    void spoilPadding(std::int64_t index) { element(index).isPaddingSpoilt = true; }

    Image image() const;

private:
    static constexpr unsigned kMostFields = 4;
    static constexpr unsigned kMostBytes = 8 * kMostFields;
    using Bytes = std::array<std::uint8_t, kMostBytes>;

    struct Element {
        Bytes bytes = {};
        /// For each byte, the numbers of positions.
        std::array<std::uint16_t, kMostBytes> writer = {};
        std::array<std::uint16_t, kMostBytes> firstReader = {};
        /// What was last stored to each field as a whole.
        std::array<Scalar, kMostFields> stored = {};
        bool isPaddingSpoilt = false;
    };

    Element &element(std::int64_t index);
    Bytes initialBytes(std::int64_t index) const;
    /// The last field that starts at or before a byte of an element.
    unsigned fieldAt(unsigned offset) const;

    const Buffer &buffer;
    std::int64_t elementSize = buffer.elementSize();
    std::uint64_t seed;
    bool isFlat;
    std::vector<Element> elements;
    /// From the index of an element that has been touched to its place in `elements`.
    llvm::DenseMap<std::int64_t, unsigned> touched;
};

} // namespace weft::random
