// Giving the tiles of a scope their registers.
#pragma once

#include "opt/matrix/tiles/demand.h"
#include "opt/matrix/tiles/scopes.h"

namespace weft::matrix {

/// Emits the tile calls of one scope, under a configuration that meets its demand.
class ScopeEmitter {
public:
    ScopeEmitter(const Scope &scope, const Allocation &allocation);

    /// Writes the kept sums to their homes and to the places that they are copied to.
    void emitExits() const;
    /// Fills the kept sums.
    void emitEntry() const;
    void emitProducts() const;

private:
    /// Calls `builtin` before `place` for each tile of `home`, with the same part of `memory` unless that is null.
    void forTiles(llvm::Instruction *place, Builtin builtin, const Patch &home, const Rows &memory) const;

    const Scope &scope;
    Allocation allocation;
    std::array<std::optional<Patch>, kTileCount> kept;
};

} // namespace weft::matrix
