// Kept sums own their registers. The others are a cache of operands and of the remaining sums, which gives up whatever
// is needed last.
#include "opt/matrix/tiles/registers.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/tiles/helpers.h"

namespace weft::matrix {
namespace {

using namespace llvm;
using Contents = std::array<std::optional<Patch>, kTileCount>;

void moveTile(IRBuilderBase &builder, Builtin builtin, unsigned tile, const Patch &patch, const Rows &memory) {
    Value *firstRow = builder.getInt64(patch.firstRow);
    // A tile that lies wholly beyond the limit still has one row, which must be read from somewhere.
    if (patch.existingRows && patch.firstRow != 0)
        firstRow = builder.CreateBinaryIntrinsic(Intrinsic::umin, firstRow,
                                                 builder.CreateSub(patch.existingRows, builder.getInt64(1)));
    const Rows rows = patch.firstRow == 0 ? memory : memory.below(builder, firstRow);
    callBuiltin(builder, builtin, builder.getVoidTy(),
                {builder.getInt8(tile), ir::offsetBy(builder, rows.first, patch.firstByte), rows.stride});
}

/// Emits products between which nothing else writes memory.
class Stretch {
public:
    Stretch(ArrayRef<Product> products, const Allocation &allocation, const Contents &kept)
        : products(products), allocation(allocation), contents(kept), builder(products.front().call) {
        for (unsigned tile = 0; tile < kTileCount; ++tile)
            isKept[tile] = kept[tile].has_value();
        for (const Product &product : products)
            for (const auto &group : product.groups)
                append_range(steps, group);
    }

    void emit() {
        for (const Product &product : products) {
            builder.SetInsertPoint(product.call);
            const Builtin builtin = find_if(tileInstructions(), [&](const TileInstruction &row) {
                                        return row.product == product.kind;
                                    })->builtin;
            for (const auto &group : product.groups)
                for (const Step &step : group)
                    emitStep(builtin, step, product.startsAtZero && step[1].firstByte == 0);
            // Another sum may be the same memory under another name.
            if (&product != &products.back() && std::next(&product)->sum == product.sum)
                continue;
            for (unsigned tile = 0; tile < kTileCount; ++tile)
                if (isChanged[tile])
                    evict(tile);
        }
    }

private:
    void emitStep(Builtin builtin, const Step &step, bool startsAtZero) {
        TileSet inUse;
        std::array<std::optional<unsigned>, 3> tiles;
        // First claim what is present, so that loading the rest cannot evict it.
        for (const auto [patch, tile] : zip(step, tiles)) {
            tile = findTile(patch, inUse);
            if (tile)
                inUse.set(*tile);
        }
        SmallVector<Value *, 3> numbers;
        for (const auto [patch, tile] : zip(step, tiles)) {
            const bool isZeroed = startsAtZero && numbers.empty();
            if (!tile) {
                tile = claim(patch, inUse);
                if (!isZeroed)
                    load(*tile, patch);
            }
            if (isZeroed)
                callBuiltin(builder, Builtin::AmxZero, builder.getVoidTy(), {builder.getInt8(*tile)});
            inUse.set(*tile);
            lastUse[*tile] = now + 1;
            numbers.push_back(builder.getInt8(*tile));
        }
        isChanged[*tiles[0]] = !isKept[*tiles[0]];
        callBuiltin(builder, builtin, builder.getVoidTy(), numbers);
        ++now;
    }

    std::optional<unsigned> findTile(const Patch &patch, TileSet inUse) const {
        for (unsigned tile = 0; tile < kTileCount; ++tile)
            if (!inUse[tile] && contents[tile] == patch)
                return tile;
        return std::nullopt;
    }

    void load(unsigned tile, const Patch &patch) {
        emitIf(
            builder, patch.isStreamed ? patch.isStreamed : builder.getFalse(),
            [&] { moveTile(builder, Builtin::AmxLoadT1, tile, patch, patch.whole); },
            [&] { moveTile(builder, Builtin::AmxLoad, tile, patch, patch.whole); });
    }

    unsigned claim(const Patch &patch, TileSet inUse) {
        // Tile registers are not renamed, so of those that are not needed again take the one that has rested longest.
        const auto worth = [&](unsigned tile) { return std::pair(steps.size() - nextUse(tile), lastUse[tile]); };
        std::optional<unsigned> best;
        for (unsigned tile = 0; tile < kTileCount; ++tile)
            if (!inUse[tile] && !isKept[tile] && allocation[tile] == patch.shape &&
                (!best || worth(tile) < worth(*best)))
                best = tile;
        evict(*best);
        contents[*best] = patch;
        return *best;
    }

    unsigned nextUse(unsigned tile) const {
        unsigned index = contents[tile] ? now : steps.size();
        while (index < steps.size() && !is_contained(steps[index], *contents[tile]))
            ++index;
        return index;
    }

    void evict(unsigned tile) {
        if (isChanged[tile])
            moveTile(builder, Builtin::AmxStore, tile, *contents[tile], contents[tile]->whole);
        isChanged.reset(tile);
        contents[tile].reset();
    }

    ArrayRef<Product> products;
    const Allocation &allocation;
    Contents contents;
    IRBuilder<> builder;
    SmallVector<Step> steps;
    unsigned now = 0;
    std::array<unsigned, kTileCount> lastUse = {};
    TileSet isKept, isChanged;
};

bool followsWithoutWrites(const Product &first, const Product &second) {
    return first.call->getParent() == second.call->getParent() &&
           std::none_of(std::next(first.call->getIterator()), second.call->getIterator(),
                        [](const Instruction &instruction) { return instruction.mayWriteToMemory(); });
}

} // namespace

ScopeEmitter::ScopeEmitter(const Scope &scope, const Allocation &allocation) : scope(scope), allocation(allocation) {
    for (const KeptSum &sum : scope.kept)
        for (const Patch &patch : tilesOfSum(sum.home)) {
            unsigned tile = 0;
            while (kept[tile] || allocation[tile] != patch.shape)
                ++tile;
            kept[tile] = patch;
        }
}

void ScopeEmitter::forTiles(Instruction *place, Builtin builtin, const Patch &home, const Rows &memory) const {
    IRBuilder<> builder(place);
    for (const Patch &patch : tilesOfSum(home)) {
        const unsigned tile = find(kept, patch) - kept.begin();
        if (memory.first)
            moveTile(builder, builtin, tile, patch, memory);
        else
            callBuiltin(builder, builtin, builder.getVoidTy(), {builder.getInt8(tile)});
    }
}

void ScopeEmitter::emitExits() const {
    for (const KeptSum &sum : scope.kept) {
        if (sum.isHomeRead)
            for (Instruction *exit : scope.exits)
                forTiles(exit, Builtin::AmxStore, sum.home, sum.home.whole);
        if (sum.copyOut)
            forTiles(sum.copyOut, Builtin::AmxStore, sum.home, Copy(*sum.copyOut).to.whole);
    }
}

void ScopeEmitter::emitEntry() const {
    for (const KeptSum &sum : scope.kept) {
        if (!sum.needsValue)
            continue;
        if (!sum.fill)
            forTiles(scope.entry, Builtin::AmxLoad, sum.home, sum.home.whole);
        else if (builtinOf(sum.fill))
            forTiles(sum.fill, Builtin::AmxLoad, sum.home, Copy(*sum.fill).from.whole);
        else
            forTiles(sum.fill, Builtin::AmxZero, sum.home, {});
    }
}

void ScopeEmitter::emitProducts() const {
    for (ArrayRef rest = scope.products; !rest.empty();) {
        unsigned length = 1;
        while (length < rest.size() && followsWithoutWrites(rest[length - 1], rest[length]))
            ++length;
        Stretch(rest.take_front(length), allocation, kept).emit();
        rest = rest.drop_front(length);
    }
}

} // namespace weft::matrix
