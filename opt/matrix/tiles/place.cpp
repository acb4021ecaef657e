// place-matrix-tiles. Every sum has a place in memory, so tiles are only a cache: this pass chooses where sums stay
// in them, gives each tile a register, and shares out the configurations.
//
//     memset(c, 0)                             switch to the configuration; zero(0..3)
//     loop:  product(c, a, b)          =>      loop:  load(4..7); dp(0..3)
//     copy_rows(out, c)                        store(0..3, out); switch back before returning
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/passes.h"
#include "opt/matrix/tiles/demand.h"
#include "opt/matrix/tiles/registers.h"
#include "opt/matrix/tiles/switches.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace weft::matrix {
namespace {

using namespace llvm;

SmallVector<CallInst *> callsOf(Module &module, Builtin builtin) {
    SmallVector<CallInst *> calls;
    for (Function &function : module)
        if (builtinOf(&function) == builtin)
            for (User *user : function.users())
                calls.push_back(cast<CallInst>(user));
    return calls;
}

/// The registers of each scope. Scopes share a configuration where its eight registers serve them all.
SmallVector<Allocation, 0> allocateRegisters(ArrayRef<Scope> scopes) {
    SmallVector<std::pair<Demand, Value *>> shared;
    SmallVector<unsigned> choices;
    for (const Scope &scope : scopes) {
        const Demand demand = Demand::ample(scope.products, scope.keptHomes());
        auto *found = find_if(shared, [&](const auto &other) {
            return other.second == scope.rowLimit() && other.first.merged(demand).fits();
        });
        if (found == shared.end())
            found = &shared.emplace_back(Demand(), scope.rowLimit());
        found->first = found->first.merged(demand);
        choices.push_back(found - shared.begin());
    }
    return map_to_vector<0>(choices, [&](unsigned choice) { return shared[choice].first.allocation(); });
}

void erase(const Scope &scope) {
    for (const Product &product : scope.products)
        product.call->eraseFromParent();
    for (const KeptSum &sum : scope.kept)
        for (CallInst *call : {sum.fill, sum.copyOut})
            if (call)
                call->eraseFromParent();
}

void placeTiles(Function &function, FunctionAnalysisManager &analyses) {
    if (removeUnreachableBlocks(function))
        analyses.invalidate(function, PreservedAnalyses::none());
    analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const auto scopes = findScopes(function, loops, analyses.getResult<DominatorTreeAnalysis>(function),
                                   analyses.getResult<AAManager>(function));
    const auto allocations = allocateRegisters(scopes);
    SmallVector<ScopeEmitter, 0> emitters;
    SmallVector<ConfigNeed, 0> needs;
    for (const auto [scope, allocation] : zip(scopes, allocations)) {
        emitters.emplace_back(scope, allocation);
        needs.push_back({scope.start(), configsOf(allocation), scope.rowLimit()});
    }

    // One scope may end where the next begins, so the order of these steps is the order of the code.
    for (const ScopeEmitter &emitter : emitters)
        emitter.emitExits();
    placeSwitches(function, loops, needs);
    for (const ScopeEmitter &emitter : emitters) {
        emitter.emitEntry();
        emitter.emitProducts();
    }
    for_each(scopes, erase);
}

void copyThroughVectors(CallInst &call) {
    const Copy copy(call);
    IRBuilder<> builder(&call);
    emitLoop(builder, copy.to.shape.rows, [&](Value *row) {
        builder.CreateMemCpyInline(copy.to.whole.below(builder, row).first, Align(1),
                                   copy.from.whole.below(builder, row).first, Align(1),
                                   builder.getInt64(copy.to.shape.rowBytes));
    });
    call.eraseFromParent();
}

} // namespace

bool placeMatrixTiles(Module &module, ModuleAnalysisManager &analyses, const PassContext &) {
    SetVector<Function *> functions;
    for (CallInst *call : callsOf(module, Builtin::MatrixProduct))
        functions.insert(call->getFunction());
    for (Function *function : functions)
        placeTiles(*function, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    const SmallVector<CallInst *> copies = callsOf(module, Builtin::MatrixCopyRows);
    for (CallInst *copy : copies)
        copyThroughVectors(*copy);
    return !functions.empty() || !copies.empty();
}

} // namespace weft::matrix
