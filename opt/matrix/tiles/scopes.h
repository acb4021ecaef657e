// Choosing the stretches of code through which sums stay in tiles.
#pragma once

#include "opt/matrix/tiles/products.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>

namespace weft::matrix {

/// A matrix of sums that is in tiles throughout a scope, where nothing else touches its home in memory.
struct KeptSum {
    Patch home;
    /// The zeroing of the home or the copy to it that comes before the scope, and can go to the tiles instead.
    llvm::CallInst *fill = nullptr;
    /// The copy from the home that follows the scope, and can come from the tiles instead.
    llvm::CallInst *copyOut = nullptr;
    /// False if the scope is sure to start with a product that replaces the sum.
    bool needsValue = true;
    bool isHomeRead = true;
};

/// A loop, or a stretch of one block, that runs under one configuration and calls nothing that may use the tiles.
struct Scope {
    /// It begins before `entry` and ends before one of `exits`.
    llvm::Instruction *entry = nullptr;
    llvm::SmallVector<llvm::Instruction *, 1> exits;
    /// Those of one block are together and in order.
    llvm::SmallVector<Product, 1> products;
    llvm::SmallVector<KeptSum, 1> kept;

    /// That of all its products.
    llvm::Value *rowLimit() const { return products.front().rowLimit; }
    llvm::SmallVector<Patch> keptHomes() const;
    /// The first instruction that needs the configuration: the entry, or a fill before it.
    llvm::Instruction *start() const;
};

/// Puts each product of `function` in one scope. The loops must be in LLVM's simplified form.
llvm::SmallVector<Scope, 0> findScopes(llvm::Function &function, const llvm::LoopInfo &loops,
                                       const llvm::DominatorTree &dominators, llvm::AAResults &aliases);

} // namespace weft::matrix
