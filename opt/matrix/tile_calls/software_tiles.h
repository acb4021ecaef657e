// Tiles in memory, one instruction at a time.
#pragma once

#include "opt/matrix/tiles/config.h"

namespace weft::matrix {

/// Emits tile instructions on a state in memory: the configuration, then eight tiles of 16 rows of 64 bytes. The code
/// reads the shapes as it runs, and stops with a message where the CPU would fault. What a tile holds outside its
/// shape is arbitrary, as nothing can bring it inside.
class SoftwareTiles {
public:
    static constexpr unsigned kStateBytes = TileConfig::kBytes + kTileCount * kTileBytes;

    SoftwareTiles(llvm::IRBuilderBase &builder, const Target &target, llvm::Value *state)
        : builder(builder), target(target), state(state) {}

    /// The address of the running thread's state, which every object and target shares.
    static llvm::Value *stateOfThread(llvm::IRBuilderBase &builder);

    llvm::Value *data(unsigned tile) const;

    void emit(const TileCall &call) const;
    /// `call` is a load or a store, whose own address and stride give way to `rows`.
    void move(const TileCall &call, const Rows &rows) const;
    /// The two halves of a product.
    void checkProduct(const TileCall &call) const;
    void multiply(const TileCall &call) const;

private:
    llvm::IRBuilderBase &builder;
    const Target &target;
    llvm::Value *state;
};

} // namespace weft::matrix
