// Each tile call becomes LLVM's intrinsic with immediate tile numbers, which is one instruction in source order.
#include "opt/matrix/tile_calls/native.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/tile_calls/software_tiles.h"
#include "opt/matrix/tiles/helpers.h"
#include "target/libc_calls.h"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr StringLiteral kRefusal =
    "Linux refused permission to use AMX tiles (%m). They need a CPU with AMX, Linux 5.16 or later and large enough "
    "signal stacks; code compiled with --amx=vector needs none of these.";

/// Takes the three tiles through memory, which is the only way to vector registers.
void multiplyInVectors(IRBuilderBase &builder, const TileCall &call, const PassContext &context) {
    Value *state = allocateBytes(builder, SoftwareTiles::kStateBytes, "tiles");
    SoftwareTiles tiles(builder, context.target, state);
    const auto move = [&](Intrinsic::ID intrinsic, unsigned tile) {
        builder.CreateIntrinsic(intrinsic, {builder.getInt8(tile), tiles.data(tile), builder.getInt64(kTileRowBytes)});
    };
    builder.CreateIntrinsic(Intrinsic::x86_sttilecfg, {state});
    tiles.checkProduct(call);
    // A product ignores the start row and resets it, while a store would begin there. It is set only until the first
    // instruction after a configuration, when every tile is still zero.
    emitIf(builder, builder.CreateIsNotNull(loadStartRow(builder, state)),
           [&] { builder.CreateIntrinsic(Intrinsic::x86_tilezero, {builder.getInt8(call.tile())}); });
    for (const unsigned tile : call.tiles())
        move(Intrinsic::x86_tilestored64, tile);
    tiles.multiply(call);
    move(Intrinsic::x86_tileloadd64, call.tile());
}

} // namespace

void requireTilePermission(IRBuilderBase &builder) {
    callRoutine(builder, "weft.tiles.permit", {}, [](IRBuilderBase &builder, ArrayRef<Value *>) {
        Value *granted = sharedVariable(*builder.GetInsertBlock()->getModule(), kTilesPermitted, builder.getInt8Ty());
        LoadInst *isGranted = builder.CreateLoad(builder.getInt8Ty(), granted);
        isGranted->setAtomic(AtomicOrdering::Acquire);
        emitIf(builder, builder.CreateIsNull(isGranted), [&] {
            stopIf(builder, builder.CreateNot(emitTileRequest(builder)), kRefusal, {});
            builder.CreateStore(builder.getInt8(1), granted)->setAtomic(AtomicOrdering::Release);
        });
    });
}

void emitNative(IRBuilderBase &builder, const TileCall &call, const PassContext &context) {
    if (call.action() == TileAction::LoadConfig)
        requireTilePermission(builder);
    if (call.instruction->runsInHardware(context)) {
        builder.CreateIntrinsic(call.instruction->intrinsic, SmallVector<Value *>(call.call->args()));
        return;
    }
    // A routine of its own keeps the copy of the tiles out of the caller's frame.
    builder.CreateCall(
        defineRoutine(*call.call->getFunction(), "weft.tiles." + call.instruction->name(), {},
                      [&](IRBuilderBase &builder, ArrayRef<Value *>) { multiplyInVectors(builder, call, context); }));
}

} // namespace weft::matrix
