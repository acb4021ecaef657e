// Makes one straight innermost loop of a uniform nest, for the vectoriser.
//
// mark-short-loops asks for the full unrolling of a short uniform loop inside another, which then has none inside.
// unswitch-uniform-loops gives a uniform loop a copy for each side of a condition that it does not change.
#include "opt/ir/control_flow.h"
#include "opt/transform/uniform/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

/// Budgets for size. A longer loop is better vectorised itself.
constexpr unsigned kMostIterations = 4;
constexpr unsigned kMostUnrolledInstructions = 480;

Value *fixedCondition(const Loop &loop) {
    for (const BasicBlock *block : loop.blocks())
        if (const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
            branch && branch->isConditional() && !isBiased(*branch) && !isa<Constant>(branch->getCondition()) &&
            loop.isLoopInvariant(branch->getCondition()))
            return branch->getCondition();
    return nullptr;
}

} // namespace

bool markShortLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    if (!hasUniformLoop(function, analyses))
        return false;
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        const Loop *outer = loop->getParentLoop();
        if (!outer || outer->getSubLoops().size() != 1 || !isUniformLoop(*loop) || !isScalarCode(*outer) ||
            hasUnrollTransformation(loop) != TM_Unspecified)
            continue;
        const unsigned iterations =
            analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantTripCount(loop);
        if (iterations == 0 || iterations > kMostIterations || iterations * sizeOf(*loop) > kMostUnrolledInstructions)
            continue;
        addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
        changed = true;
    }
    return changed;
}

bool hasFixedSwitch(Function &function, FunctionAnalysisManager &analyses) {
    return any_of(function, [&](const BasicBlock &block) {
        const auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
        const Loop *loop = choice ? analyses.getResult<LoopAnalysis>(function).getLoopFor(&block) : nullptr;
        return loop && loop->isInnermost() && loop->isLoopInvariant(choice->getCondition());
    });
}

bool unswitchUniformLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    if (!hasUniformLoop(function, analyses))
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    bool changed = false;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        Value *condition = isUniformLoop(*loop) && canVersion(*loop) ? fixedCondition(*loop) : nullptr;
        if (!condition)
            continue;
        prepareForVersioning(*loop, loops, dominators);
        // The loop may never reach its branch.
        Value *test = IRBuilder<>(loop->getLoopPreheader()->getTerminator()).CreateFreeze(condition);
        ValueToValueMapTy copies;
        versionLoop(*loop, test, copies, loops, dominators);
        for (BasicBlock *block : loop->blocks()) {
            Instruction *branch = block->getTerminator();
            if (isa<BranchInst>(branch) && branch->getOperand(0) == condition) {
                branch->setOperand(0, ConstantInt::getTrue(function.getContext()));
                cast<Instruction>(copies[branch])->setOperand(0, ConstantInt::getFalse(function.getContext()));
            }
        }
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::uniform
