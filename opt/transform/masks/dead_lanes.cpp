// drop-dead-lanes: removes a blend whose other side nobody reads.
//
//     loop:                                       loop:
//       x = phi [x0], [x1]                          x = phi [x0], [next]
//       m = phi [m0], [m1]                  =>      ...
//       m1 = m & (x < limit)
//       x1 = blend(m1, next, x)
//
// The lanes that were kept now hold whatever was computed, or poison. In the same way `any(m) ? x : y`, which
// is what SimplifyCFG leaves of a short skipped block, becomes `x` if only the lanes of `m` read it.
//
// A blend stays if it keeps finished lanes from decaying into denormals.
#include "opt/analysis/decay.h"
#include "opt/analysis/demanded_lanes.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(BlendDropped, Remark, "this needs no blend, since the lanes that are off are not read again");

/// A value that is read only under the mask of a skipped block need not be anything when the block is skipped.
bool dropSkippedValues(const AnyBranch &branch, const DominatorTree &dominators, DemandedLanes &demanded) {
    BasicBlock *from = branch.branch->getParent();
    if (!dominators.properlyDominates(from, branch.ifNone))
        return false;
    bool changed = false;
    for (PHINode &phi : branch.ifNone->phis()) {
        const auto *type = dyn_cast<VectorType>(phi.getType());
        if (!type || isMaskType(type) || isa<UndefValue>(phi.getIncomingValueForBlock(from)) ||
            type->getElementCount() != cast<VectorType>(branch.mask->getType())->getElementCount() ||
            !demanded.areOnlyIn(&phi, branch.mask))
            continue;
        phi.setIncomingValueForBlock(from, PoisonValue::get(phi.getType()));
        changed = true;
    }
    return changed;
}

/// `c ? on : off` for a blend under `m & splat(c)` that is read only under `m`.
Value *chooseByScalar(Instruction &instruction, const Blend &blend, DemandedLanes &demanded) {
    const auto parts = splitIntersection(blend.mask);
    if (!parts)
        return nullptr;
    for (const auto &[read, gate] : {*parts, std::pair(parts->second, parts->first)}) {
        Value *condition = isa<Constant>(gate.mask) ? nullptr : getSplatValue(gate.mask);
        if (condition && demanded.areOnlyIn(&instruction, read))
            return IRBuilder<>(&instruction)
                .CreateSelect(condition, gate.inverted ? blend.off : blend.on, gate.inverted ? blend.on : blend.off);
    }
    return nullptr;
}

bool dropTestedSelect(SelectInst &select, const KnownMasks &known, const DominatorTree &dominators) {
    const auto *type = dyn_cast<VectorType>(select.getType());
    const std::optional<MaskTest> test =
        type && !select.getCondition()->getType()->isVectorTy() ? matchMaskTest(select.getCondition()) : std::nullopt;
    // An analysis of its own: the select may be part of a mask, and what is proved of masks would not outlast it.
    if (!test || test->lanes || type->getElementCount() != cast<VectorType>(test->mask->getType())->getElementCount() ||
        !DemandedLanes(known, dominators).areOnlyIn(&select, test->mask))
        return false;
    select.replaceAllUsesWith(test->negated ? select.getTrueValue() : select.getFalseValue());
    select.eraseFromParent();
    return true;
}

} // namespace

bool dropDeadLanes(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    const KnownMasks &known = get<KnownMasks>(function, analyses);
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DemandedLanes &demanded = get<DemandedLanes>(function, analyses);
    bool changed = false;
    for (BasicBlock *block : post_order(&function)) {
        if (const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator()))
            changed |= dropSkippedValues(*branch, dominators, demanded);
        for (Instruction &instruction : make_early_inc_range(reverse(*block))) {
            const std::optional<Blend> blend = matchBlend(&instruction);
            // Masks keep their form, which is what the proofs rest on.
            if (!blend || isMaskType(instruction.getType()) || stopsDecay(instruction, loops))
                continue;
            if (demanded.areOnlyIn(&instruction, blend->mask))
                instruction.replaceAllUsesWith(blend->on);
            else if (demanded.areOnlyIn(&instruction, ~Lanes(blend->mask)))
                instruction.replaceAllUsesWith(blend->off);
            else if (Value *choice = chooseByScalar(instruction, *blend, demanded))
                instruction.replaceAllUsesWith(choice);
            else
                continue;
            context.remark(instruction, BlendDropped);
            instruction.eraseFromParent();
            changed = true;
        }
    }
    for (BasicBlock *block : post_order(&function))
        for (Instruction &instruction : make_early_inc_range(reverse(*block)))
            if (auto *select = dyn_cast<SelectInst>(&instruction))
                changed |= dropTestedSelect(*select, known, dominators);
    return changed;
}

} // namespace weft::transform::masks
