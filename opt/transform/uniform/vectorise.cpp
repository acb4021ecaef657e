// vectorise-loops: LLVM's loop vectoriser, with what it makes put into weft's forms.
//
//     llvm.masked.load, llvm.masked.store   =>   weft's builtins, which InstCombine does not reorder
//     rare.8(xs, mask)                      =>   if (any(mask)) rare(x) for each lane that is on
//
// No floating-point operation may be reordered, so the results stay the same.
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/lane_loop.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopVectorised, Remark, "this uniform loop was vectorised");

/// Whether LLVM could take `value` for a recurrence, on condition that a counter of fewer than 32 bits does not wrap.
bool restsOnNarrowCounter(Instruction &value, ScalarEvolution &evolution) {
    const SCEV *whole = evolution.getSCEV(&value);
    if (const auto *unknown = dyn_cast<SCEVUnknown>(whole);
        unknown && unknown->getValue() == &value && isa<PHINode>(value))
        return evolution.createAddRecFromPHIWithCasts(unknown).has_value();
    return SCEVExprContains(whole, [](const SCEV *part) {
        const SCEV *counter = isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(part) ? part->operands()[0] : nullptr;
        return isa_and_present<SCEVAddRecExpr>(counter) && counter->getType()->getScalarSizeInBits() < 32;
    });
}

/// LLVM 22 leaves out its test that such a counter does not wrap, if it tests a wider one. This hides them from the
/// vectoriser and from loop-load-elim, which follows it.
bool hideNarrowCounters(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    bool changed = false;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (!loop->isInnermost())
            continue;
        for (BasicBlock *block : loop->blocks()) {
            for (Instruction &value : *block) {
                if (!evolution.isSCEVable(value.getType()) || !restsOnNarrowCounter(value, evolution))
                    continue;
                evolution.forgetValue(&value);
                auto *hidden = new FreezeInst(&value, "", *value.getInsertionPointAfterDef());
                value.replaceUsesWithIf(hidden, [&](const Use &use) { return use.getUser() != hidden; });
                changed = true;
            }
        }
    }
    if (changed)
        analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    return changed;
}

Value *callForEachLane(CallInst &call, Function &scalar) {
    IRBuilder<> builder(&call);
    const auto callScalar = [&](Value *lane) {
        return builder.CreateCall(&scalar, map_to_vector(drop_end(call.args()), [&](Value *vector) {
            return builder.CreateExtractElement(vector, lane);
        }));
    };
    return emitLaneLoop(builder, builder.CreateFreeze(call.getArgOperand(scalar.arg_size())), call.getType(),
                        callScalar, likelyWeights(call.getContext(), false));
}

/// What replaces `call`, if the vectoriser made it. A store's replacement is the store itself.
Value *rewrite(CallInst &call) {
    IRBuilder<> builder(&call);
    const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
    if (call.getIntrinsicID() == Intrinsic::masked_load && isa<PoisonValue>(operand(2)))
        return loadLanes(builder, cast<FixedVectorType>(call.getType()), operand(0), operand(1));
    if (call.getIntrinsicID() == Intrinsic::masked_store) {
        storeLanes(builder, operand(0), operand(1), operand(2));
        return &call;
    }
    const Attribute scalar = call.getFnAttr(kVariantOf);
    return scalar.isValid() ? callForEachLane(call, *call.getModule()->getFunction(scalar.getValueAsString()))
                            : nullptr;
}

} // namespace

bool vectoriseLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (!hasUniformLoop(function, analyses))
        return false;
    const bool hidCounters = hideNarrowCounters(function, analyses);
    if (LoopVectorizePass().run(function, analyses).areAllPreserved())
        return hidCounters;
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function)) {
        if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop);
            loop && findOptionMDForLoopID(loop, "llvm.loop.isvectorized"))
            context.remark(instruction, LoopVectorised);
        if (auto *call = dyn_cast<CallInst>(&instruction))
            calls.push_back(call);
    }
    for (CallInst *call : reverse(calls)) {
        if (Value *replacement = rewrite(*call)) {
            if (replacement != call)
                call->replaceAllUsesWith(replacement);
            call->eraseFromParent();
        }
    }
    return true;
}

} // namespace weft::transform::uniform
