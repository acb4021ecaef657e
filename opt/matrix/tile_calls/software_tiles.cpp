// Each instruction is a call to a routine that takes the state, tile numbers as i64, and the text that names the call.
#include "opt/matrix/tile_calls/software_tiles.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/tile_calls/kernel.h"
#include "opt/matrix/tiles/helpers.h"

#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;
using Parameters = ArrayRef<Value *>;

constexpr Align kStateAlignment = Align::Constant<64>();

/// "file:line: function", for the start of a message.
Value *describe(IRBuilderBase &builder, const TileCall &call) {
    std::string text;
    if (const DILocation *position = call.call->getDebugLoc())
        text = formatv("{0}:{1}: ", position->getFilename(), position->getLine());
    return builder.CreateGlobalString(text + call.instruction->name().str());
}

Value *dataOf(IRBuilderBase &builder, Value *state, Value *tile) {
    return builder.CreatePtrAdd(state, builder.CreateAdd(builder.CreateMul(tile, builder.getInt64(kTileBytes)),
                                                         builder.getInt64(TileConfig::kBytes)));
}

void resetStartRow(IRBuilderBase &builder, Value *state) {
    builder.CreateStore(builder.getInt8(0), ir::offsetBy(builder, state, TileConfig::kStartRowAt));
}

void checkConfig(IRBuilderBase &builder, Value *config, Value *where) {
    const StringRef invalid = "%s: invalid tile configuration: ";
    Value *palette = loadPalette(builder, config);
    stopIf(builder, builder.CreateICmpNE(palette, builder.getInt64(1)),
           invalid + "the palette is %ld, and must be 0 or 1", {where, palette});

    SmallVector<std::uint8_t, TileConfig::kBytes> reserved;
    for (unsigned offset = 0; offset < TileConfig::kBytes; ++offset)
        reserved.push_back(TileConfig::isReserved(offset) ? 0xff : 0);
    Constant *mask = ConstantDataVector::get(builder.getContext(), reserved);
    Value *isSet =
        builder.CreateIsNotNull(builder.CreateAnd(builder.CreateAlignedLoad(mask->getType(), config, Align(1)), mask));
    Value *setBytes = builder.CreateBitCast(isSet, builder.getInt64Ty());
    stopIf(builder, builder.CreateIsNotNull(setBytes), invalid + "byte %ld is reserved, and must be 0",
           {where, builder.CreateBinaryIntrinsic(Intrinsic::cttz, setBytes, builder.getFalse())});

    emitLoop(builder, kTileCount, [&](Value *tile) {
        Value *rows = loadRows(builder, config, tile), *bytes = loadRowBytes(builder, config, tile);
        Value *isWrong = builder.CreateOr({builder.CreateICmpUGT(rows, builder.getInt64(kTileRows)),
                                           builder.CreateICmpUGT(bytes, builder.getInt64(kTileRowBytes)),
                                           builder.CreateXor(builder.CreateIsNull(rows), builder.CreateIsNull(bytes))});
        stopIf(builder, isWrong, invalid + "tile %ld has %ld rows of %ld bytes; " + kShapeRule,
               {where, tile, rows, bytes});
    });
}

void release(IRBuilderBase &builder, Value *state) {
    builder.CreateMemSet(state, builder.getInt8(0), TileConfig::kBytes, kStateAlignment);
}

void loadConfig(IRBuilderBase &builder, Value *state, Value *config, Value *where) {
    emitIf(
        builder, builder.CreateIsNull(loadPalette(builder, config)), [&] { release(builder, state); },
        [&] {
            checkConfig(builder, config, where);
            builder.CreateMemCpy(state, kStateAlignment, config, Align(1), TileConfig::kBytes);
            builder.CreateMemSet(ir::offsetBy(builder, state, TileConfig::kBytes), builder.getInt8(0),
                                 kTileCount * kTileBytes, kStateAlignment);
        });
}

struct Shape {
    Value *rows;
    Value *rowBytes;
};

Shape requireShape(IRBuilderBase &builder, Value *state, Value *tile, Value *where) {
    stopIf(builder, builder.CreateIsNull(loadPalette(builder, state)), "%s: no tile configuration is loaded", {where});
    const Shape shape = {loadRows(builder, state, tile), loadRowBytes(builder, state, tile)};
    stopIf(builder, builder.CreateIsNull(shape.rows), "%s: the configuration gives tile %ld no shape", {where, tile});
    return shape;
}

Shape requireWholeGroups(IRBuilderBase &builder, Value *state, Value *tile, Value *where) {
    const Shape shape = requireShape(builder, state, tile, where);
    stopIf(builder, builder.CreateIsNotNull(builder.CreateAnd(shape.rowBytes, 3)),
           "%s: tile %ld has rows of %ld bytes, which is not a multiple of 4", {where, tile, shape.rowBytes});
    return shape;
}

void zero(IRBuilderBase &builder, Value *state, Value *tile, Value *where) {
    requireShape(builder, state, tile, where);
    builder.CreateMemSetInline(dataOf(builder, state, tile), kStateAlignment, builder.getInt8(0),
                               builder.getInt64(kTileBytes));
    resetStartRow(builder, state);
}

void moveRows(IRBuilderBase &builder, bool isStore, Value *state, Value *tile, const Rows &memory, Value *where) {
    const Shape shape = requireWholeGroups(builder, state, tile, where);
    Value *start = loadStartRow(builder, state);
    stopIf(builder, builder.CreateICmpUGE(start, shape.rows), "%s: the start row is %ld, and tile %ld has %ld rows",
           {where, start, tile, shape.rows});
    resetStartRow(builder, state);

    const Rows held = Rows{dataOf(builder, state, tile), builder.getInt64(kTileRowBytes)}.below(builder, start);
    const Rows given = memory.below(builder, start);
    const Rows &to = isStore ? given : held, &from = isStore ? held : given;
    const auto copyRows = [&](Value *bytes) {
        emitLoop(builder, builder.CreateSub(shape.rows, start), {}, [&](Value *row) {
            builder.CreateMemCpy(to.below(builder, row).first, Align(1), from.below(builder, row).first, Align(1),
                                 bytes);
        });
    };
    Value *whole = builder.getInt64(kTileRowBytes);
    emitIf(
        builder, builder.CreateICmpEQ(shape.rowBytes, whole), [&] { copyRows(whole); },
        [&] { copyRows(shape.rowBytes); });
}

void requireFit(IRBuilderBase &builder, Value *state, ArrayRef<Value *> tiles, Value *where) {
    SmallVector<Shape, 3> shapes;
    SmallVector<Value *> facts = {where};
    for (Value *tile : tiles) {
        shapes.push_back(requireWholeGroups(builder, state, tile, where));
        facts.append({tile, shapes.back().rows, shapes.back().rowBytes});
    }
    const Shape &sum = shapes[0], &left = shapes[1], &right = shapes[2];
    Value *misfits =
        builder.CreateOr({builder.CreateICmpNE(sum.rows, left.rows), builder.CreateICmpNE(sum.rowBytes, right.rowBytes),
                          builder.CreateICmpNE(left.rowBytes, builder.CreateShl(right.rows, 2))});
    const StringRef shape = "tile %ld has %ld rows of %ld bytes";
    stopIf(builder, misfits,
           "%s: the tile shapes do not fit: " + shape + ", " + shape + " and " + shape + "; " + kProductRule, facts);
}

/// Works on whole rows, and on as many halves of the sum as its shape reaches into.
void multiplyTiles(IRBuilderBase &builder, const Target &target, ProductKind kind, Value *state,
                   ArrayRef<Value *> tiles) {
    constexpr unsigned kHalf = kTileRows / 2;
    resetStartRow(builder, state);
    Value *stride = builder.getInt64(kTileRowBytes);
    const auto rowsOf = [&](Value *tile) { return Rows{dataOf(builder, state, tile), stride}; };
    Value *left = allocateBytes(builder, 2 * TileSource::kBytes, "sources");
    Value *right = ir::offsetBy(builder, left, TileSource::kBytes);
    TileSource::store(builder, right, rowsOf(tiles[2]));
    Value *halves = builder.CreateUDiv(
        builder.CreateAdd(loadRows(builder, state, tiles[0]), builder.getInt64(kHalf - 1)), builder.getInt64(kHalf));
    emitLoop(builder, halves, {}, [&](Value *half) {
        Value *row = builder.CreateMul(half, builder.getInt64(kHalf));
        TileSource::store(builder, left, rowsOf(tiles[1]).below(builder, row));
        emitProductSteps(builder, target,
                         {.kind = kind,
                          .rows = kHalf,
                          .groups = loadRows(builder, state, tiles[2]),
                          .count = builder.getInt64(1),
                          .sourceStride = builder.getInt64(2 * TileSource::kBytes),
                          .left = left,
                          .rights = {right},
                          .sums = {rowsOf(tiles[0]).below(builder, row).first}});
    });
}

SmallVector<Value *> stateAndTiles(IRBuilderBase &builder, Value *state, const TileCall &call) {
    SmallVector<Value *> arguments = {state};
    for (const unsigned tile : call.tiles())
        arguments.push_back(builder.getInt64(tile));
    return arguments;
}

} // namespace

Value *SoftwareTiles::stateOfThread(IRBuilderBase &builder) {
    GlobalVariable *state = sharedVariable(*builder.GetInsertBlock()->getModule(), "__weft_tiles",
                                           ArrayType::get(builder.getInt8Ty(), kStateBytes));
    state->setThreadLocal(true);
    state->setAlignment(kStateAlignment);
    return builder.CreateThreadLocalAddress(state);
}

Value *SoftwareTiles::data(unsigned tile) const {
    return dataOf(builder, state, builder.getInt64(tile));
}

void SoftwareTiles::emit(const TileCall &call) const {
    switch (call.action()) {
    case TileAction::LoadConfig:
        callRoutine(builder, "weft.tiles.configure", {state, call.address(), describe(builder, call)},
                    [](IRBuilderBase &builder, Parameters p) { loadConfig(builder, p[0], p[1], p[2]); });
        break;
    case TileAction::StoreConfig:
        builder.CreateMemCpy(call.address(), Align(1), state, kStateAlignment, TileConfig::kBytes);
        break;
    case TileAction::Release:
        release(builder, state);
        break;
    case TileAction::Zero:
        callRoutine(builder, "weft.tiles.zero", {state, builder.getInt64(call.tile()), describe(builder, call)},
                    [](IRBuilderBase &builder, Parameters p) { zero(builder, p[0], p[1], p[2]); });
        break;
    case TileAction::Load:
    case TileAction::Store:
        move(call, {call.address(), call.stride()});
        break;
    case TileAction::Multiply:
        checkProduct(call);
        multiply(call);
        break;
    }
}

void SoftwareTiles::move(const TileCall &call, const Rows &rows) const {
    const bool isStore = call.action() == TileAction::Store;
    callRoutine(
        builder, isStore ? "weft.tiles.store" : "weft.tiles.load",
        {state, builder.getInt64(call.tile()), rows.first, rows.stride, describe(builder, call)},
        [&](IRBuilderBase &builder, Parameters p) { moveRows(builder, isStore, p[0], p[1], {p[2], p[3]}, p[4]); });
}

void SoftwareTiles::checkProduct(const TileCall &call) const {
    SmallVector<Value *> arguments = stateAndTiles(builder, state, call);
    arguments.push_back(describe(builder, call));
    callRoutine(builder, "weft.tiles.check_product", arguments,
                [](IRBuilderBase &builder, Parameters p) { requireFit(builder, p[0], p.slice(1, 3), p[4]); });
}

void SoftwareTiles::multiply(const TileCall &call) const {
    callRoutine(builder, "weft.tiles.whole." + call.instruction->name(), stateAndTiles(builder, state, call),
                [&](IRBuilderBase &builder, Parameters p) {
                    multiplyTiles(builder, target, *call.instruction->product, p[0], p.drop_front());
                });
}

} // namespace weft::matrix
