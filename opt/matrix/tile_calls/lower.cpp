// lower-tiles: chooses between real tiles and vector code, and does what the two have in common.
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/passes.h"
#include "opt/matrix/tile_calls/native.h"
#include "opt/matrix/tile_calls/vector.h"
#include "opt/matrix/tiles/helpers.h"
#include "target/libc_calls.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// AddressSanitizer does not know what a tile load or store touches, so ask it about each row.
void sanitize(const TileCall &call) {
    IRBuilder<> builder(call.call);
    const bool isStore = call.action() == TileAction::Store || call.action() == TileAction::StoreConfig;
    const auto checkBytes = [&](Value *address, Value *bytes) {
        callC(builder, isStore ? "__asan_storeN" : "__asan_loadN", builder.getVoidTy(),
              {builder.CreatePtrToInt(address, builder.getInt64Ty()), bytes});
    };
    if (call.action() == TileAction::LoadConfig || call.action() == TileAction::StoreConfig)
        checkBytes(call.address(), builder.getInt64(TileConfig::kBytes));
    if (call.action() != TileAction::Load && call.action() != TileAction::Store)
        return;
    Value *config = allocateBytes(builder, TileConfig::kBytes, "config");
    callBuiltin(builder, Builtin::AmxStoreConfig, builder.getVoidTy(), {config});
    Value *tile = builder.getInt64(call.tile());
    Value *start = loadStartRow(builder, config), *rows = loadRows(builder, config, tile);
    emitIf(builder, builder.CreateICmpULT(start, rows), [&] {
        const Rows memory = Rows{call.address(), call.stride()}.below(builder, start);
        emitLoop(builder, builder.CreateSub(rows, start), {}, [&](Value *row) {
            checkBytes(memory.below(builder, row).first, loadRowBytes(builder, config, tile));
        });
    });
}

/// Software tiles are a variable, which what LLVM inferred from the builtins' hidden state does not allow for.
void forgetHiddenState(Module &module) {
    for (Function &function : module)
        if (!function.isDeclaration() &&
            isModOrRefSet(function.getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem)))
            function.removeFnAttr(Attribute::Memory);
}

} // namespace

bool lowerTiles(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Function *> functions = functionsWithTileCalls(module);
    if (functions.empty())
        return false;
    const bool isNative = hasHardwareTiles(context);
    auto &functionAnalyses = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    const KnownConfigs configs = isNative ? KnownConfigs() : findKnownConfigs(functions, functionAnalyses);

    for (Function *function : functions) {
        if (context.settings.sanitizeAddress)
            for_each(tileCallsIn(*function), sanitize);
        if (!isNative) {
            emitVectorCode(*function, configs, context);
            continue;
        }
        for (const TileCall &call : tileCallsIn(*function)) {
            IRBuilder<> builder(call.call);
            emitNative(builder, call, context);
        }
    }
    // Not before now, as `configs` is keyed by the calls' addresses.
    for (Function *function : functions)
        for (const TileCall &call : tileCallsIn(*function))
            call.call->eraseFromParent();
    forgetHiddenState(module);
    return true;
}

} // namespace weft::matrix
