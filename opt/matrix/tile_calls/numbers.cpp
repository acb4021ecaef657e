// A tile number is part of the instruction, so it has to be a constant at every optimisation level. This file does just
// the inlining and unrolling that the numbers need, so that what compiles does not depend on the optimiser's choices.
#include "opt/matrix/tile_calls/numbers.h"

#include "opt/matrix/tiles/instructions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr unsigned kMostRounds = 6;
constexpr unsigned kMostIterations = 16;

template <typename Pass> void runPass(Pass pass, Function &function, FunctionAnalysisManager &analyses) {
    analyses.invalidate(function, pass.run(function, analyses));
}

/// Also removes the branches that constants rule out, whose tile calls must not be refused.
void foldConstants(Function &function, FunctionAnalysisManager &analyses) {
    runPass(SCCPPass(), function, analyses);
    runPass(SimplifyCFGPass(), function, analyses);
}

/// The instructions and arguments that tile numbers are computed from.
SetVector<Value *> sourcesOfNumbers(Function &function) {
    SetVector<Value *> sources;
    const auto addAll = [&](auto operands) {
        for (Value *operand : operands)
            if (isa<Instruction, Argument>(operand))
                sources.insert(operand);
    };
    for (const TileCall &call : tileCallsIn(function))
        addAll(call.tileOperands());
    unsigned visited = 0;
    while (visited < sources.size())
        if (auto *instruction = dyn_cast<Instruction>(sources[visited++]))
            addAll(instruction->operands());
    return sources;
}

bool mayInline(const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    return callee && callee->hasExactDefinition() && !call.isNoInline() && callee != call.getFunction();
}

void inlineCall(CallInst &call, FunctionAnalysisManager &analyses) {
    Function &caller = *call.getFunction();
    InlineFunctionInfo info;
    InlineFunction(call, info);
    analyses.invalidate(caller, PreservedAnalyses::none());
}

bool inlineCallsAmong(const SetVector<Value *> &sources, FunctionAnalysisManager &analyses) {
    SmallVector<CallInst *> calls;
    for (Value *source : sources)
        if (auto *call = dyn_cast<CallInst>(source); call && mayInline(*call))
            calls.push_back(call);
    for (CallInst *call : calls)
        inlineCall(*call, analyses);
    return !calls.empty();
}

bool unrollCountersAmong(const SetVector<Value *> &sources, Function &function, FunctionAnalysisManager &analyses) {
    bool found = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (none_of(loop->getHeader()->phis(), [&](PHINode &phi) { return sources.contains(&phi); }))
            continue;
        // The test at the head of a loop runs once more than its body.
        const unsigned tests = analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantTripCount(loop);
        if (tests == 0 || tests > kMostIterations + 1)
            continue;
        addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
        found = true;
    }
    if (found)
        runPass(LoopUnrollPass(LoopUnrollOptions(/*OptLevel=*/2, /*OnlyWhenForced=*/true)), function, analyses);
    return found;
}

/// Returns whether every tile number of `function` is now a constant.
bool foldWithin(Function &function, FunctionAnalysisManager &analyses, const Settings &settings) {
    for (unsigned round = 0;; ++round) {
        // At -O0 -g variables stay in memory for the debugger, unless a tile number needs them.
        if (settings.optLevel > 0 || !settings.debugInfo || !sourcesOfNumbers(function).empty())
            runPass(SROAPass(SROAOptions::PreserveCFG), function, analyses);
        foldConstants(function, analyses);
        const SetVector<Value *> sources = sourcesOfNumbers(function);
        if (sources.empty())
            return true;
        if (round == kMostRounds ||
            !(inlineCallsAmong(sources, analyses) || unrollCountersAmong(sources, function, analyses)))
            return false;
    }
}

bool canInlineEverywhere(Function &function) {
    return function.hasLocalLinkage() && !function.hasAddressTaken() && all_of(function.users(), [](User *user) {
               auto *call = dyn_cast<CallInst>(user);
               return call && mayInline(*call);
           });
}

} // namespace

void foldTileNumbers(Module &module, FunctionAnalysisManager &analyses, const Settings &settings) {
    SetVector<Function *> worklist(from_range, functionsWithTileCalls(module));
    while (!worklist.empty()) {
        Function &function = *worklist.pop_back_val();
        if (foldWithin(function, analyses, settings) || !canInlineEverywhere(function))
            continue;
        for (User *user : to_vector(function.users())) {
            worklist.insert(cast<CallInst>(user)->getFunction());
            inlineCall(*cast<CallInst>(user), analyses);
        }
        if (function.use_empty()) {
            analyses.clear(function, function.getName());
            function.eraseFromParent();
        }
    }
}

} // namespace weft::matrix
