// relax-blends: takes from each blend the part of its mask outside which nobody reads the result.
//
//     least = select(m & (x < least), x, least), read only under m   =>   least = select(x < least, x, least)
//     store select(m, v, load a[i]) to a[i], read only under m       =>   store v to a[i]
//
// The back end then finds minima and maxima, and chains are an operation shorter. The code no longer does nothing under
// an empty mask, so this comes after the passes that rely on that.
#include "opt/analysis/decay.h"
#include "opt/analysis/demanded_lanes.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

bool isStoredBack(const Instruction &blend) {
    return isa<LoadInst>(blend.getOperand(2)) && any_of(blend.users(), IsaPred<StoreInst>);
}

bool relax(SelectInst &blend, DemandedLanes &demanded) {
    for (const bool inverted : {false, true}) {
        const auto parts = splitIntersection({blend.getCondition(), inverted});
        if (!parts)
            continue;
        for (const auto &[read, rest] : {*parts, std::pair(parts->second, parts->first)}) {
            if (!demanded.areOnlyIn(&blend, read))
                continue;
            blend.setCondition(rest.mask);
            if (rest.inverted != inverted)
                blend.swapValues();
            return true;
        }
    }
    return false;
}

} // namespace

bool relaxBlends(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    if (function.hasOptSize())
        return false;
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DemandedLanes demanded(get<KnownMasks>(function, analyses), analyses.getResult<DominatorTreeAnalysis>(function),
                           /*followsMemory=*/true);
    SmallVector<WeakTrackingVH> leftovers;
    for (BasicBlock *block : post_order(&function)) {
        for (Instruction &blend : reverse(*block)) {
            if (!isa<SelectInst>(blend) || !matchBlend(&blend) || isMaskType(blend.getType()) || blend.use_empty() ||
                !(isStoredBack(blend) || splitIntersection(blend.getOperand(0)) ||
                  splitIntersection(~Lanes(blend.getOperand(0)))) ||
                stopsDecay(blend, loops))
                continue;
            if (isStoredBack(blend) && demanded.areOnlyIn(&blend, blend.getOperand(0))) {
                blend.replaceAllUsesWith(blend.getOperand(1));
                leftovers.push_back(&blend);
                continue;
            }
            for (Value *mask = blend.getOperand(0); relax(cast<SelectInst>(blend), demanded);
                 mask = blend.getOperand(0))
                leftovers.push_back(mask);
        }
    }
    const bool changed = !leftovers.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return changed;
}

} // namespace weft::transform::masks
