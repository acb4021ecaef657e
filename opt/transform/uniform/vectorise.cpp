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

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopVectorised, Remark, "this uniform loop was vectorised");

void hide(Instruction &value, ScalarEvolution &evolution) {
    evolution.forgetValue(&value);
    auto *hidden = new FreezeInst(&value, "", *value.getInsertionPointAfterDef());
    value.replaceUsesWithIf(hidden, [&](const Use &use) { return use.getUser() != hidden; });
}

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

/// LLVM 22 leaves out its test that such a counter does not wrap, if it tests a wider one.
bool hideNarrowCounters(const Loop &loop, ScalarEvolution &evolution) {
    bool changed = false;
    for (BasicBlock *block : loop.blocks()) {
        for (Instruction &value : *block) {
            if (!evolution.isSCEVable(value.getType()) || !restsOnNarrowCounter(value, evolution))
                continue;
            hide(value, evolution);
            changed = true;
        }
    }
    return changed;
}

/// A counter that steps only if the loop goes on is a recurrence too, and LLVM 22 then takes it to step in the last
/// iteration as well (llvm/llvm-project#205799).
bool hideConditionalSteps(const Loop &loop, ScalarEvolution &evolution) {
    bool changed = false;
    SmallVector<BasicBlock *> latches;
    loop.getLoopLatches(latches);
    for (PHINode &phi : loop.getHeader()->phis()) {
        const auto *counter =
            evolution.isSCEVable(phi.getType()) ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi)) : nullptr;
        if (!counter || counter->getLoop() != &loop)
            continue;
        for (BasicBlock *latch : latches) {
            Value *next = phi.getIncomingValueForBlock(latch);
            if (evolution.getSCEV(next) == counter->getPostIncExpr(evolution))
                continue;
            phi.setIncomingValueForBlock(latch, new FreezeInst(next, "", latch->getTerminator()->getIterator()));
            changed = true;
        }
    }
    if (changed)
        evolution.forgetLoop(&loop);
    return changed;
}

/// Where an address is a choice of two, LLVM 22 tests both for overlaps. The one that is never chosen may wrap round,
/// and then masks a real overlap (llvm/llvm-project#223668).
bool hideChosenAddresses(const Loop &loop, ScalarEvolution &evolution) {
    SmallSetVector<Value *, 16> parts;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &access : *block)
            if (Value *address = getLoadStorePointerOperand(&access))
                parts.insert(address);
    bool changed = false;
    for (size_t next = 0; next < parts.size(); ++next) {
        auto *part = dyn_cast<Instruction>(parts[next]);
        if (!part || !loop.contains(part))
            continue;
        if (isa<SelectInst>(part) || (isa<PHINode>(part) && part->getParent() != loop.getHeader())) {
            hide(*part, evolution);
            changed = true;
        } else if (isa<GetElementPtrInst>(part) ||
                   is_contained({Instruction::Add, Instruction::Sub}, part->getOpcode())) {
            parts.insert_range(part->operand_values());
        }
    }
    return changed;
}

/// Freezes the values that the vectoriser would get wrong, so that it does not see what they are made of.
bool hideTraps(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    bool changed = false;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (!loop->isInnermost())
            continue;
        changed |= hideConditionalSteps(*loop, evolution);
        changed |= hideNarrowCounters(*loop, evolution);
        changed |= hideChosenAddresses(*loop, evolution);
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
    const bool hidTraps = hideTraps(function, analyses);
    if (LoopVectorizePass().run(function, analyses).areAllPreserved())
        return hidTraps;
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
