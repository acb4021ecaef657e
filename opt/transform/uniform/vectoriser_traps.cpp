// Hides from LLVM's loop vectoriser the values that it would get wrong, or never finish with.
#include "opt/transform/uniform/vectorise.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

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

/// LLVM 22 finds out whether a value is the same in all iterations by following every path through its operands. Nested
/// maths functions that a condition keeps in the loop have billions.
bool refuseDeepInvariants(Loop &loop, const LoopInfo &loops) {
    constexpr std::uint64_t kMostPaths = 20'000;
    DenseMap<const Value *, std::uint64_t> paths;
    LoopBlocksRPO order(&loop);
    order.perform(&loops);
    for (BasicBlock *block : order) {
        for (Instruction &step : *block) {
            const auto isFixed = [&](Value *operand) {
                return loop.isLoopInvariant(operand) || paths.contains(operand);
            };
            if (!all_of(step.operand_values(), isFixed))
                continue;
            std::uint64_t count = 1;
            for (const Value *operand : step.operand_values())
                count += paths.lookup(operand);
            paths[&step] = count;
            if (count > kMostPaths) {
                addStringMetadataToLoop(&loop, "llvm.loop.vectorize.enable", 0);
                return true;
            }
        }
    }
    return false;
}

} // namespace

bool hideTraps(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (!loop->isInnermost())
            continue;
        changed |= refuseDeepInvariants(*loop, analyses.getResult<LoopAnalysis>(function));
        changed |= hideConditionalSteps(*loop, evolution);
        changed |= hideNarrowCounters(*loop, evolution);
        changed |= hideChosenAddresses(*loop, evolution);
    }
    if (changed)
        analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    return changed;
}

} // namespace weft::transform::uniform
