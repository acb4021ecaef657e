// How many tile registers of each shape some products need.
#pragma once

#include "opt/matrix/tiles/products.h"

#include <map>

namespace weft::matrix {

class Demand {
public:
    /// The least that `products` can run in while the sums `kept` stay in registers.
    static Demand least(llvm::ArrayRef<Product> products, llvm::ArrayRef<Patch> kept);
    /// That, and as much as fits of what lets each group of steps load its operands once.
    static Demand ample(llvm::ArrayRef<Product> products, llvm::ArrayRef<Patch> kept);

    /// What serves either demand, one at a time.
    Demand merged(const Demand &other) const;
    bool fits() const { return total() <= kTileCount; }
    TileConfig config() const;

private:
    static Demand forSteps(llvm::ArrayRef<Step> steps, llvm::ArrayRef<Patch> kept);
    unsigned total() const;

    std::map<TileShape, unsigned> registers;
};

} // namespace weft::matrix
