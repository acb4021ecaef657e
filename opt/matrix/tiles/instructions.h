// The table of tile instructions, and calls to their builtins.
#pragma once

#include "builtins/calls.h"
#include "opt/context.h"
#include "opt/matrix/ir/operands.h"

#include <bitset>

namespace weft::matrix {

constexpr unsigned kTileCount = 8;
constexpr unsigned kTileRows = 16;
constexpr unsigned kTileRowBytes = 64;
constexpr unsigned kTileBytes = kTileRows * kTileRowBytes;
/// Two by two tiles of sums, which take one load for each product.
constexpr BlockShape kTileBlock{2 * kTileRows, 2 * kTileRowBytes / kGroupBytes};

inline unsigned tilesIn(unsigned rows, unsigned rowBytes) {
    return llvm::divideCeil(rows, kTileRows) * llvm::divideCeil(rowBytes, kTileRowBytes);
}

using TileSet = std::bitset<kTileCount>;

enum class TileAction : std::uint8_t { LoadConfig, StoreConfig, Release, Zero, Load, Store, Multiply };

struct TileInstruction {
    Builtin builtin;
    TileAction action;
    llvm::Intrinsic::ID intrinsic;
    llvm::StringLiteral feature;
    std::optional<ProductKind> product;

    /// The function of <amx.isph>.
    llvm::StringRef name() const { return infoOf(builtin).spelling; }
    /// How many of the first operands are tile numbers.
    unsigned tileOperands() const;
    bool runsInHardware(const PassContext &context) const;
};

llvm::ArrayRef<TileInstruction> tileInstructions();

/// Whether tiles are the CPU's registers, and not memory that vector code works on.
bool hasHardwareTiles(const PassContext &context);

/// Whether the matrix type's products of this kind run in tiles.
bool matricesUseTiles(const llvm::Module &module, const PassContext &context, ProductKind kind);

struct TileCall {
    llvm::CallInst *call;
    const TileInstruction *instruction;

    TileAction action() const { return instruction->action; }
    auto tileOperands() const {
        return llvm::make_range(call->arg_begin(), call->arg_begin() + instruction->tileOperands());
    }
    /// Needs constant tile numbers. A product's are its sum, its left and its right.
    llvm::SmallVector<unsigned, 3> tiles() const;
    /// The tile that is zeroed, loaded, stored or added to.
    unsigned tile() const { return tiles().front(); }
    llvm::Value *address() const { return call->getArgOperand(instruction->tileOperands()); }
    llvm::Value *stride() const { return call->getArgOperand(2); }
};

std::optional<TileCall> asTileCall(llvm::Instruction &instruction);

/// In the order of the blocks.
llvm::SmallVector<TileCall> tileCallsIn(llvm::Function &function);

/// The functions that call tile builtins, in the module's order.
llvm::SmallVector<llvm::Function *> functionsWithTileCalls(llvm::Module &module);

/// Whether `instruction` calls a function that may use the tiles.
bool mayCallTileCode(const llvm::Instruction &instruction);

} // namespace weft::matrix
