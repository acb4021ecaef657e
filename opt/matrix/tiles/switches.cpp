// A function with matrix code has a frame that says which of its configurations is loaded, if any, and then holds the
// thread's own configuration and tiles. A switch to what is already loaded costs one comparison.
#include "opt/matrix/tiles/switches.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/tile_calls/native.h"
#include "opt/matrix/tiles/helpers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;

// The frame starts with a pointer to the configuration that is loaded, or null for the thread's own.
constexpr unsigned kSavedConfigAt = 64;
constexpr unsigned kSavedTilesAt = kSavedConfigAt + TileConfig::kBytes;
constexpr unsigned kFrameBytes = kSavedTilesAt + kTileCount * kTileBytes;

void call(IRBuilderBase &builder, Builtin builtin, ArrayRef<Value *> arguments) {
    callBuiltin(builder, builtin, builder.getVoidTy(), arguments);
}

/// Loads or stores the thread's own tiles. Those that would fault cannot hold anything but zeros.
void moveSavedTiles(IRBuilderBase &builder, Builtin builtin, Value *frame) {
    Value *config = ir::offsetBy(builder, frame, kSavedConfigAt);
    emitIf(builder, builder.CreateIsNull(loadStartRow(builder, config)), [&] {
        for (unsigned tile = 0; tile < kTileCount; ++tile) {
            Value *bytes = loadRowBytes(builder, config, builder.getInt64(tile));
            emitIf(builder,
                   builder.CreateAnd(builder.CreateIsNotNull(bytes), builder.CreateIsNull(builder.CreateAnd(bytes, 3))),
                   [&] {
                       call(builder, builtin,
                            {builder.getInt8(tile), ir::offsetBy(builder, frame, kSavedTilesAt + tile * kTileBytes),
                             builder.getInt64(kTileRowBytes)});
                   });
        }
    });
}

void emitSwitch(IRBuilderBase &builder, Value *frame, Value *wanted) {
    Value *saved = ir::offsetBy(builder, frame, kSavedConfigAt);
    const auto wasConfigured = [&] { return builder.CreateIsNotNull(loadPalette(builder, saved)); };
    const auto save = [&] {
        call(builder, Builtin::AmxStoreConfig, {saved});
        emitIf(builder, wasConfigured(), [&] {
            requireTilePermission(builder);
            moveSavedTiles(builder, Builtin::AmxStore, frame);
        });
    };
    const auto restore = [&] {
        emitIf(
            builder, wasConfigured(),
            [&] {
                call(builder, Builtin::AmxLoadConfig, {saved});
                moveSavedTiles(builder, Builtin::AmxLoad, frame);
            },
            [&] { call(builder, Builtin::AmxRelease, {}); });
    };
    Value *current = builder.CreateLoad(builder.getPtrTy(), frame);
    emitIf(builder, builder.CreateICmpNE(current, wanted), [&] {
        builder.CreateStore(wanted, frame);
        emitIf(builder, builder.CreateIsNull(current), save);
        emitIf(builder, builder.CreateIsNull(wanted), restore,
               [&] { call(builder, Builtin::AmxLoadConfig, {wanted}); });
    });
}

/// A table of configurations, or null for the thread's own, and the limit of rows that chooses among them.
using Choice = std::pair<Constant *, Value *>;
using Wanted = MapVector<Instruction *, Choice>;

Wanted collectNeeds(Function &function, ArrayRef<ConfigNeed> needs) {
    Wanted wanted;
    DenseMap<Constant *, GlobalVariable *> globals;
    for (const ConfigNeed &need : needs) {
        SmallVector<std::uint8_t, TileConfig::kBytes> table;
        for (const TileConfig &config : need.configs)
            append_range(table, config.bytes);
        Constant *bytes = ConstantDataArray::get(function.getContext(), table);
        GlobalVariable *&global = globals[bytes];
        if (!global) {
            global = new GlobalVariable(*function.getParent(), bytes->getType(), /*isConstant=*/true,
                                        GlobalValue::PrivateLinkage, bytes, "weft.tiles.config");
            global->setAlignment(Align(TileConfig::kBytes));
        }
        wanted[need.place] = {global, need.rowLimit};
    }
    for (Instruction &instruction : instructions(function))
        if (isa<ReturnInst>(instruction) || mayCallTileCode(instruction))
            wanted[&instruction] = {ConstantPointerNull::get(PointerType::getUnqual(function.getContext())), nullptr};
    return wanted;
}

Wanted hoist(const Wanted &wanted, const LoopInfo &loops) {
    DenseMap<const Loop *, SmallDenseSet<Choice, 2>> wantedIn;
    for (const auto &[place, config] : wanted)
        for (const Loop *loop = loops.getLoopFor(place->getParent()); loop; loop = loop->getParentLoop())
            wantedIn[loop].insert(config);
    Wanted hoisted;
    for (auto [place, config] : wanted) {
        for (const Loop *loop = loops.getLoopFor(place->getParent());
             loop && wantedIn[loop].size() == 1 && (!config.second || loop->isLoopInvariant(config.second));
             loop = loop->getParentLoop())
            place = loop->getLoopPreheader()->getTerminator();
        hoisted[place] = config;
    }
    return hoisted;
}

} // namespace

void placeSwitches(Function &function, const LoopInfo &loops, ArrayRef<ConfigNeed> needs) {
    const Wanted wanted = hoist(collectNeeds(function, needs), loops);
    IRBuilder<> builder(&function.getEntryBlock().front());
    AllocaInst *frame = allocateBytes(builder, kFrameBytes, "tiles");
    builder.CreateStore(ConstantPointerNull::get(builder.getPtrTy()), frame);
    for (const auto &[place, choice] : wanted) {
        builder.SetInsertPoint(place);
        Value *config = choice.first;
        if (Value *rowLimit = choice.second)
            config = Rows{config, builder.getInt64(TileConfig::kBytes)}
                         .below(builder, builder.CreateSub(rowLimit, builder.getInt64(1)))
                         .first;
        callRoutine(builder, "weft.tiles.switch", {frame, config},
                    [](IRBuilderBase &builder, ArrayRef<Value *> parameters) {
                        emitSwitch(builder, parameters[0], parameters[1]);
                    });
    }
}

} // namespace weft::matrix
