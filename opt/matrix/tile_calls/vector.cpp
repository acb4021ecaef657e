// Tiles live in memory, and most calls simply work on that memory. But a loop of loads and products would then copy
// each operand, and load and store each sum for every 64 bytes of depth. So the rounds of a batch only note where their
// operands are:
//
//     loop:  load(4, a); load(6, b); dp(0, 4, 6)        loop:  queue[n++] = {a, b}; if (n == 32) drain()
//     exit:                                             exit:  drain()
//
// and draining takes each register block of sums through the whole queue, reading the operands in place. Nothing writes
// memory or looks at the tiles in between, so the program cannot tell. Where the shapes are not known, draining tests
// for full tiles and otherwise replays the calls one by one.
#include "opt/matrix/tile_calls/vector.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/tile_calls/batches.h"
#include "opt/matrix/tile_calls/kernel.h"
#include "opt/matrix/tile_calls/software_tiles.h"
#include "opt/matrix/tiles/helpers.h"

#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A queue is an i64 count, then a record of sources for each round that waits.
constexpr unsigned kQueueLength = 32;
constexpr unsigned kRecordsAt = 8;

/// The record of a round has a source for each load, and for each operand that the round does not load.
struct Record {
    struct Source {
        unsigned tile;
        /// The index of the load among the round's calls.
        std::optional<unsigned> load;
    };
    struct Product {
        ProductKind kind;
        unsigned sum;
        /// Indices of sources.
        unsigned left, right;
    };

    explicit Record(const Round &round) {
        for (const auto [index, call] : enumerate(round.calls)) {
            const auto tiles = call.tiles();
            if (call.action() == TileAction::Load)
                sources.push_back({tiles[0], index});
            else
                products.push_back({*call.instruction->product, tiles[0], sourceOf(tiles[1]), sourceOf(tiles[2])});
        }
    }

    unsigned bytes() const { return sources.size() * TileSource::kBytes; }
    std::optional<unsigned> lastSourceOf(unsigned tile) const {
        for (const unsigned index : reverse(seq<unsigned>(sources.size())))
            if (sources[index].tile == tile)
                return index;
        return std::nullopt;
    }

    SmallVector<Source> sources;
    SmallVector<Product> products;

private:
    unsigned sourceOf(unsigned tile) {
        if (!lastSourceOf(tile))
            sources.push_back({tile, std::nullopt});
        return *lastSourceOf(tile);
    }
};

Value *recordAt(IRBuilderBase &builder, Value *queue, const Record &record, Value *index) {
    return Rows{ir::offsetBy(builder, queue, kRecordsAt), builder.getInt64(record.bytes())}.below(builder, index).first;
}

Value *sourceAt(IRBuilderBase &builder, Value *record, unsigned source) {
    return ir::offsetBy(builder, record, source * TileSource::kBytes);
}

/// Emits the body of the function that empties a batch's queue.
class Drain {
public:
    Drain(IRBuilderBase &builder, const Target &target, const TileBatch &batch, Value *state, Value *queue)
        : builder(builder), target(target), round(batch.rounds.front()), live(batch.live), record(round), state(state),
          queue(queue), tiles(builder, target, state), count(builder.CreateLoad(builder.getInt64Ty(), queue)) {}

    void emit() {
        builder.CreateStore(builder.getInt64(0), queue);
        emitIf(builder, builder.CreateIsNotNull(count), [&] {
            emitIf(
                builder, round.config ? builder.getTrue() : areTilesFull(),
                [&] {
                    multiplyInPlace();
                    loadLiveTiles();
                },
                [&] { replay(); });
        });
    }

private:
    Value *areTilesFull() {
        TileSet used;
        for (const TileCall &call : round.calls)
            for (const unsigned tile : call.tiles())
                used.set(tile);
        SmallVector<Value *> tests = {builder.CreateIsNull(loadStartRow(builder, state))};
        for (unsigned tile = 0; tile < kTileCount; ++tile) {
            if (!used[tile])
                continue;
            Value *number = builder.getInt64(tile);
            tests.push_back(builder.CreateICmpEQ(loadRows(builder, state, number), builder.getInt64(kTileRows)));
            tests.push_back(
                builder.CreateICmpEQ(loadRowBytes(builder, state, number), builder.getInt64(kTileRowBytes)));
        }
        return builder.CreateAnd(tests);
    }

    unsigned rowsOf(unsigned tile) const { return round.config ? round.config->shape(tile).rows : kTileRows; }

    /// Products with one left operand share its broadcasts, as far as a register block is wide enough.
    void multiplyInPlace() {
        MapVector<std::pair<unsigned, ProductKind>, SmallVector<Record::Product, 4>> strips;
        for (const Record::Product &product : record.products)
            strips[{product.left, product.kind}].push_back(product);
        for (const auto &[key, products] : strips) {
            const unsigned width = target.integerVectorBits() == 512 ? 2 : 1;
            for (ArrayRef rest = products; !rest.empty(); rest = rest.drop_front(std::min<size_t>(width, rest.size())))
                multiplyStrip(rest.take_front(width));
        }
    }

    void multiplyStrip(ArrayRef<Record::Product> products) {
        const Record::Product &first = products.front();
        Value *sources = ir::offsetBy(builder, queue, kRecordsAt);
        ProductSteps steps = {.kind = first.kind,
                              .rows = rowsOf(first.sum),
                              .groups = builder.getInt64(rowsOf(record.sources[first.right].tile)),
                              .count = count,
                              .sourceStride = builder.getInt64(record.bytes()),
                              .left = sourceAt(builder, sources, first.left)};
        for (const Record::Product &product : products) {
            steps.rights.push_back(sourceAt(builder, sources, product.right));
            steps.sums.push_back(tiles.data(product.sum));
        }
        emitProductSteps(builder, target, steps);
    }

    void loadLiveTiles() {
        Value *last = recordAt(builder, queue, record, builder.CreateSub(count, builder.getInt64(1)));
        for (const auto [index, source] : enumerate(record.sources))
            if (source.load && live[source.tile] && record.lastSourceOf(source.tile) == index)
                tiles.move(round.calls[*source.load], TileSource::load(builder, sourceAt(builder, last, index)));
    }

    void replay() {
        emitLoop(builder, count, {}, [&](Value *step) {
            Value *sources = recordAt(builder, queue, record, step);
            for (const auto [index, call] : enumerate(round.calls)) {
                const auto *source = find_if(record.sources, [&](const Record::Source &s) { return s.load == index; });
                if (source == record.sources.end())
                    tiles.emit(call);
                else
                    tiles.move(call,
                               TileSource::load(builder, sourceAt(builder, sources, source - record.sources.begin())));
            }
        });
    }

    IRBuilderBase &builder;
    const Target &target;
    const Round &round;
    TileSet live;
    Record record;
    Value *state;
    Value *queue;
    SoftwareTiles tiles;
    Value *count;
};

/// Adds the record of `round` to the queue, and returns the new count.
Value *enqueue(IRBuilderBase &builder, const SoftwareTiles &tiles, Value *queue, const Round &round) {
    const Record record(round);
    Value *count = builder.CreateLoad(builder.getInt64Ty(), queue);
    Value *sources = recordAt(builder, queue, record, count);
    for (const auto [index, source] : enumerate(record.sources)) {
        const Rows rows = source.load ? Rows{round.calls[*source.load].address(), round.calls[*source.load].stride()}
                                      : Rows{tiles.data(source.tile), builder.getInt64(kTileRowBytes)};
        TileSource::store(builder, sourceAt(builder, sources, index), rows);
    }
    count = builder.CreateAdd(count, builder.getInt64(1));
    builder.CreateStore(count, queue);
    return count;
}

/// One queue serves all the batches of a function, as they never overlap.
Value *allocateQueue(IRBuilderBase &builder, ArrayRef<TileBatch> batches) {
    unsigned recordBytes = 0;
    for (const TileBatch &batch : batches)
        recordBytes = std::max(recordBytes, Record(batch.rounds.front()).bytes());
    Value *queue = allocateBytes(builder, kRecordsAt + kQueueLength * recordBytes, "queue");
    builder.CreateStore(builder.getInt64(0), queue);
    return queue;
}

} // namespace

void emitVectorCode(Function &function, const KnownConfigs &configs, const PassContext &context) {
    const auto batches = context.settings.optLevel > 0 ? findBatches(function, configs) : SmallVector<TileBatch, 0>();

    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *state = SoftwareTiles::stateOfThread(builder);
    Value *queue = batches.empty() ? nullptr : allocateQueue(builder, batches);
    const SoftwareTiles tiles(builder, context.target, state);

    // A batch may end just before another tile call, so the ends go in first.
    SmallVector<Function *> drains;
    for (const TileBatch &batch : batches) {
        drains.push_back(defineRoutine(function, "weft.tiles.drain", {state->getType(), queue->getType()},
                                       [&](IRBuilderBase &builder, ArrayRef<Value *> parameters) {
                                           Drain(builder, context.target, batch, parameters[0], parameters[1]).emit();
                                       }));
        for (Instruction *end : batch.ends) {
            builder.SetInsertPoint(end);
            builder.CreateCall(drains.back(), {state, queue});
        }
    }
    SmallPtrSet<CallInst *, 16> batched;
    for (const auto [batch, drain] : zip(batches, drains))
        for (const Round &round : batch.rounds) {
            builder.SetInsertPoint(round.calls.back().call);
            Value *isFull = builder.CreateICmpEQ(enqueue(builder, tiles, queue, round), builder.getInt64(kQueueLength));
            emitIf(builder, isFull, [&] { builder.CreateCall(drain, {state, queue}); });
            for (const TileCall &call : round.calls)
                batched.insert(call.call);
        }
    for (const TileCall &call : tileCallsIn(function))
        if (!batched.contains(call.call)) {
            builder.SetInsertPoint(call.call);
            tiles.emit(call);
        }
}

} // namespace weft::matrix
