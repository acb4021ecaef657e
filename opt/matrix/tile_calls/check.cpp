// check-tiles. LLVM checks nothing about tile instructions: it would encode tile 8 as tile 0. This pass refuses what is
// sure to be wrong, before the optimiser has copied or merged any call.
#include "opt/matrix/passes.h"
#include "opt/matrix/tile_calls/known_configs.h"
#include "opt/matrix/tile_calls/numbers.h"

#include <llvm/Transforms/IPO/AlwaysInliner.h>

#include <set>

namespace weft::matrix {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(TileNotConstant, Error, "the tile numbers of '{0}' must be compile-time constants", StringRef);
WEFT_DIAGNOSTIC(TileOutOfRange, Error, "there is no tile {0}; tile numbers go from 0 to 7", unsigned);
WEFT_DIAGNOSTIC(TileUsedTwice, Error, "'{0}' names tile {1} twice; its three tiles must be distinct", StringRef,
                unsigned);
WEFT_DIAGNOSTIC(TileConfigInvalid, Error, "invalid tile configuration: {0}", std::string);
WEFT_DIAGNOSTIC(TileShapesMisfit, Error, "the tile shapes do not fit '{0}': {1}", StringRef, std::string);
WEFT_DIAGNOSTIC(TileCallFaults, Warning, "'{0}' will stop the program: {1}", StringRef, std::string);
WEFT_DIAGNOSTIC(TileNotInHardware, Error,
                "'{0}' needs {1}, which target '{2}' does not have; without --amx=native it becomes vector code",
                StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(TileInlinedHere, Note, "in the function called here");

/// Turns the program's own `@llvm.x86.*` tile calls into builtins.
void adoptIntrinsics(Module &module) {
    for (const TileInstruction &instruction : tileInstructions()) {
        Function *intrinsic = Intrinsic::getDeclarationIfExists(&module, instruction.intrinsic);
        if (!intrinsic)
            continue;
        for (User *user : to_vector(intrinsic->users())) {
            auto *call = cast<CallInst>(user);
            IRBuilder<> builder(call);
            callBuiltin(builder, instruction.builtin, builder.getVoidTy(), SmallVector<Value *>(call->args()));
            call->eraseFromParent();
        }
        intrinsic->eraseFromParent();
    }
}

class Checker {
public:
    Checker(KnownConfigs configs, const PassContext &context) : configs(std::move(configs)), context(context) {}

    void check(const TileCall &call) {
        const TileInstruction &instruction = *call.instruction;
        if (context.settings.amx == AmxMode::Native && !instruction.runsInHardware(context))
            report(call, TileNotInHardware, instruction.name(), instruction.feature, context.target.name);
        if (!checkNumbers(call))
            return;
        if (const auto known = configs.find(call.call); known != configs.end())
            checkAgainst(call, known->second);
    }

private:
    bool checkNumbers(const TileCall &call) {
        if (!all_of(call.tileOperands(), [](Value *number) { return isa<ConstantInt>(number); })) {
            report(call, TileNotConstant, call.instruction->name());
            return false;
        }
        const auto tiles = call.tiles();
        return all_of(tiles, [&](unsigned tile) {
            if (tile >= kTileCount)
                report(call, TileOutOfRange, tile);
            else if (count(tiles, tile) > 1)
                report(call, TileUsedTwice, call.instruction->name(), tile);
            else
                return true;
            return false;
        });
    }

    void checkAgainst(const TileCall &call, const TileConfig &config) {
        if (call.action() == TileAction::LoadConfig) {
            if (const auto reason = config.whyInvalid())
                report(call, TileConfigInvalid, *reason);
        } else if (const auto reason = config.whyFaults(call)) {
            const bool isMisfit = call.action() == TileAction::Multiply && !config.releases();
            report(call, isMisfit ? TileShapesMisfit : TileCallFaults, call.instruction->name(), *reason);
        }
    }

    /// Reports once for each place in the source, however often it was inlined or unrolled.
    template <typename... Args>
    void report(const TileCall &call, const Diagnostic<Args...> &kind, const std::type_identity_t<Args> &...args) {
        const DILocation *position = call.call->getDebugLoc();
        if (position && !reported.emplace(locate(*position), kind.format).second)
            return;
        context.report(*call.call, kind, args...);
        // Calls of a function's body from the wrappers around it have no place of their own.
        for (; position && position->getInlinedAt(); position = position->getInlinedAt())
            if (position->getInlinedAt()->getLine() != position->getScope()->getSubprogram()->getLine())
                context.diagnostics.report(locate(*position->getInlinedAt()), TileInlinedHere);
    }

    SourceLocation locate(const DILocation &position) const {
        return context.diagnostics.locate(position.getFilename(), position.getLine(), position.getColumn());
    }

    KnownConfigs configs;
    const PassContext &context;
    std::set<std::pair<SourceLocation, StringRef>> reported;
};

} // namespace

bool checkTiles(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    adoptIntrinsics(module);
    if (functionsWithTileCalls(module).empty())
        return false;
    // Numbers, configurations and source positions all reach the builtins through inline functions.
    analyses.invalidate(module, PreservedAnalyses::none());
    AlwaysInlinerPass().run(module, analyses);
    analyses.invalidate(module, PreservedAnalyses::none());
    auto &functionAnalyses = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    foldTileNumbers(module, functionAnalyses, context.settings);

    const SmallVector<Function *> functions = functionsWithTileCalls(module);
    Checker checker(findKnownConfigs(functions, functionAnalyses), context);
    for (Function *function : functions)
        for (const TileCall &call : tileCallsIn(*function)) {
            checker.check(call);
            // Merging the calls of two branches would choose the tile number at run time.
            call.call->setCannotMerge();
        }
    return true;
}

} // namespace weft::matrix
