// Finding the tile loads and products that vector code can put off, and then carry out together.
#pragma once

#include "opt/matrix/tile_calls/known_configs.h"

namespace weft::matrix {

/// Loads and products of one block, with no write to memory among them, that end in a product. Its sums are distinct
/// and none is loaded or is an operand, so the products can run in any order. No tile is loaded after a product has
/// read the value that it had before the round, so the same holds across repetitions.
struct Round {
    llvm::SmallVector<TileCall, 8> calls;
    /// If known, it makes no call fault and gives every product whole rows.
    std::optional<TileConfig> config;
};

/// Repetitions of one round, with different addresses, during which nothing else writes memory or uses the tiles.
struct TileBatch {
    llvm::SmallVector<Round, 1> rounds;
    /// The instructions before which the work must be done.
    llvm::SmallVector<llvm::Instruction *, 1> ends;
    /// The tiles whose contents may be read after an end.
    TileSet live;
};

/// It may add blocks on the exits of loops.
llvm::SmallVector<TileBatch, 0> findBatches(llvm::Function &function, const KnownConfigs &configs);

} // namespace weft::matrix
