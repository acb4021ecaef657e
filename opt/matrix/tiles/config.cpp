// The 64-byte tile configuration, and the CPU's rules about it.
#include "opt/matrix/tiles/config.h"

#include <llvm/Support/Endian.h>

namespace weft::matrix {
namespace {

using namespace llvm;

std::string describe(const TileConfig &config, unsigned tile) {
    const auto [rows, rowBytes] = config.shape(tile);
    return formatv("tile {0} has {1} row{2} of {3} bytes", tile, rows, rows == 1 ? "" : "s", rowBytes);
}

} // namespace

bool TileConfig::isReserved(unsigned offset) {
    const bool isRowBytes = offset >= kRowBytesAt && offset < kRowBytesAt + 2 * kTileCount;
    const bool isRows = offset >= kRowsAt && offset < kRowsAt + kTileCount;
    return offset > kStartRowAt && !isRowBytes && !isRows;
}

TileShape TileConfig::shape(unsigned tile) const {
    return {bytes[kRowsAt + tile], support::endian::read16le(&bytes[kRowBytesAt + 2 * tile])};
}

void TileConfig::setShape(unsigned tile, TileShape shape) {
    bytes[kPaletteAt] = 1;
    bytes[kRowsAt + tile] = shape.rows;
    support::endian::write16le(&bytes[kRowBytesAt + 2 * tile], shape.rowBytes);
}

std::optional<std::string> TileConfig::whyInvalid() const {
    if (releases())
        return std::nullopt;
    if (bytes[kPaletteAt] != 1)
        return formatv("the palette is {0}, and must be 0 or 1", unsigned{bytes[kPaletteAt]});
    for (unsigned offset = 0; offset < kBytes; ++offset)
        if (isReserved(offset) && bytes[offset] != 0)
            return formatv("byte {0} is reserved, and must be 0", offset);
    for (unsigned tile = 0; tile < kTileCount; ++tile) {
        const auto [rows, rowBytes] = shape(tile);
        if (rows > kTileRows || rowBytes > kTileRowBytes || (rows == 0) != (rowBytes == 0))
            return formatv("{0}; {1}", describe(*this, tile), kShapeRule);
    }
    return std::nullopt;
}

std::optional<std::string> TileConfig::whyFaults(const TileCall &call) const {
    if (releases())
        return "no tile configuration is loaded";
    const auto tiles = call.tiles();
    for (const unsigned tile : tiles) {
        if (shape(tile).rows == 0)
            return formatv("the configuration gives tile {0} no shape", tile);
        if (call.action() != TileAction::Zero && shape(tile).rowBytes % 4 != 0)
            return formatv("{0}, which is not a multiple of 4", describe(*this, tile));
    }
    if (call.action() != TileAction::Multiply)
        return std::nullopt;
    const TileShape sum = shape(tiles[0]), left = shape(tiles[1]), right = shape(tiles[2]);
    if (sum.rows == left.rows && sum.rowBytes == right.rowBytes && left.rowBytes == 4 * right.rows)
        return std::nullopt;
    return formatv("{0}, {1} and {2}; {3}", describe(*this, tiles[0]), describe(*this, tiles[1]),
                   describe(*this, tiles[2]), kProductRule);
}

} // namespace weft::matrix
