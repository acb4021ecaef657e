// How many tile registers of each shape some products need.
#pragma once

#include "opt/matrix/tiles/products.h"

#include <map>

namespace weft::matrix {

/// The shape of each register; an empty one for those that are not used.
using Allocation = std::array<RegisterShape, kTileCount>;

/// The configurations of an allocation. If it has rows that are limited at run time, there is one for each limit from 1
/// on.
llvm::SmallVector<TileConfig, 1> configsOf(const Allocation &allocation);

class Demand {
public:
    /// The least that `products` can run in while the sums `kept` stay in registers.
    static Demand least(llvm::ArrayRef<Product> products, llvm::ArrayRef<Patch> kept);
    /// That, and as much as fits of what lets each group of steps load its operands once.
    static Demand ample(llvm::ArrayRef<Product> products, llvm::ArrayRef<Patch> kept);

    /// What serves either demand, one at a time.
    Demand merged(const Demand &other) const;
    bool fits() const { return total() <= kTileCount; }
    Allocation allocation() const;

private:
    static Demand forSteps(llvm::ArrayRef<Step> steps, llvm::ArrayRef<Patch> kept);
    unsigned total() const;

    std::map<RegisterShape, unsigned> registers;
};

} // namespace weft::matrix
