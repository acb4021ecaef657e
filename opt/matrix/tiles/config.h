// The 64-byte tile configuration, and the CPU's rules about it.
#pragma once

#include "opt/matrix/tiles/instructions.h"

#include <array>
#include <string>

namespace weft::matrix {

/// The rules in words, for the compiler's errors and the program's own.
constexpr llvm::StringLiteral kShapeRule = "a tile has 1 to 16 rows of 1 to 64 bytes, or 0 of both";
constexpr llvm::StringLiteral kProductRule =
    "the destination needs the rows of the first source and the row length of the second, and the first source's row "
    "length must be 4 times the second's rows";

struct TileShape {
    unsigned rows = 0;
    unsigned rowBytes = 0;

    auto operator<=>(const TileShape &) const = default;
};

struct TileConfig {
    static constexpr unsigned kBytes = 64;
    static constexpr unsigned kPaletteAt = 0;
    static constexpr unsigned kStartRowAt = 1;
    static constexpr unsigned kRowBytesAt = 16;
    static constexpr unsigned kRowsAt = 48;

    std::array<std::uint8_t, kBytes> bytes = {};

    static bool isReserved(unsigned offset);

    /// Palette 0 releases the tiles, whatever the other bytes are.
    bool releases() const { return bytes[kPaletteAt] == 0; }
    TileShape shape(unsigned tile) const;
    void setShape(unsigned tile, TileShape shape);

    /// Why the CPU would refuse to load it, or nothing.
    std::optional<std::string> whyInvalid() const;
    /// Why `call`, which names tiles, would fault under it, or nothing.
    std::optional<std::string> whyFaults(const TileCall &call) const;

    bool operator==(const TileConfig &) const = default;
};

} // namespace weft::matrix
