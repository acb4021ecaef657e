// unmask-stores: gives a run of accesses under one mask a copy for when every lane is on, where masks make them slow.
//
//     masked_store(p, x, m)             if (all(m))  store x, y and z
//     masked_store(p + 32, y, m)   =>   else         the stores as they were
//     masked_store(p + 64, z, m)
//
// unmask-early does so, before accesses are planned, for the runs that have a gather or a scatter or nearly always take
// the copy. The others wait, since they may yet be merged with those of an `else`.
#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::transform::masks {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(StoresUnmasked, Remark, "these stores have a copy without a mask, for when every lane is on");

/// A budget for compile time.
constexpr unsigned kMostParts = 8;

struct Run {
    SmallVector<Access> accesses;
    double saving = 0;
    bool isUsuallyAllOn = false;
};

/// Whether `mask` is made only of the function's own, which its callers mostly have all on, and of tests that indices
/// are in range, which fail only at the ends.
bool isUsuallyAllOn(Value *mask, ShapeAnalysis &shapes) {
    SmallSetVector<Value *, kMostParts> parts;
    parts.insert(mask);
    for (size_t next = 0; next < parts.size() && parts.size() <= kMostParts; ++next) {
        Value *part = parts[next];
        const auto *test = dyn_cast<ICmpInst>(part);
        const Argument *parameter = parameterBehind(part);
        const auto hasUniformBase = [&](Value *operand) { return shapes.wrappingOf(operand).hasUniformBase(); };
        if (const auto both = splitIntersection(part))
            parts.insert_range(std::array{both->first.mask, both->second.mask});
        else if (Value *opposite = nullptr; match(part, m_Not(m_Value(opposite))))
            parts.insert(opposite);
        else if (const auto *phi = dyn_cast<PHINode>(part))
            parts.insert_range(phi->incoming_values());
        else if (!isAllOn(part) && !(parameter && isExecutionMask(*parameter)) &&
                 !(test && test->isRelational() && all_of(test->operands(), hasUniformBase)))
            return false;
    }
    return parts.size() <= kMostParts;
}

/// What `access` saves when every lane is on, if it can be part of a run.
std::optional<double> savingOf(const Access &access, const KnownMasks &known, const Costs &costs) {
    // A scatter to a local array may yet become blends of registers.
    if (access.isRare() || isa<Constant>(access.mask()) || prefixLength(access.mask()) ||
        known.factsOf(access.mask(), *access.call).anyOff() || (access.isIndexed() && localBehind(access.address())))
        return std::nullopt;
    const bool hasInstruction = access.elementBytes() >= costs.can.maskedElement;
    if (!access.isStore() && (hasInstruction || access.isIndexed()))
        return 0;
    // Without an instruction, the access has a test of its own, which the run shares.
    return hasInstruction ? costs.ofMasked(true, access.elementBytes()) - costs.model.maskedLoad : costs.model.branch;
}

std::vector<Run> findRuns(Function &function, const KnownMasks &known, ShapeAnalysis &shapes, const Costs &costs) {
    std::vector<Run> runs;
    for (const Access &access : accessesOf(function)) {
        const std::optional<double> saving = savingOf(access, known, costs);
        if (!saving)
            continue;
        const Access *last = runs.empty() ? nullptr : &runs.back().accesses.back();
        const bool goesOn = last && last->mask() == access.mask() &&
                            last->call->getParent() == access.call->getParent() &&
                            canExtendRun(last->call, access.call);
        const bool isUsual = goesOn ? runs.back().isUsuallyAllOn : isUsuallyAllOn(access.mask(), shapes);
        // A gather gains a little too, which is worth its copy if that is the one that runs.
        if (*saving <= 0 && !(isUsual && access.isIndexed()))
            continue;
        if (!goesOn)
            runs.push_back({.isUsuallyAllOn = isUsual});
        runs.back().accesses.push_back(access);
        runs.back().saving += *saving;
    }
    // Otherwise every lane is taken to be on half of the time.
    erase_if(runs, [&](const Run &run) {
        return run.isUsuallyAllOn ? run.saving < costs.model.biasedBranch : run.saving / 2 < costs.model.branch;
    });
    return runs;
}

void unmask(const Run &run) {
    Value *mask = run.accesses.front().mask();
    IRBuilder<> builder(run.accesses.front().call);
    ValueToValueMapTy copies;
    BranchInst *branch =
        versionRun(*run.accesses.front().call, *run.accesses.back().call, createAllTest(builder, mask), copies);
    if (run.isUsuallyAllOn) {
        branch->setMetadata(LLVMContext::MD_prof, likelyWeights(mask->getContext()));
        for (const Access &access : run.accesses)
            if (access.isIndexed())
                Access::of(copies[access.call])->markOftenEmpty();
    }
    const BasicBlock *whole = branch->getSuccessor(0);
    mask->replaceUsesWithIf(Constant::getAllOnesValue(mask->getType()),
                            [&](const Use &use) { return cast<Instruction>(use.getUser())->getParent() == whole; });
}

bool unmaskRuns(Function &function, FunctionAnalysisManager &analyses, const PassContext &context, bool isEarly) {
    std::vector<Run> runs =
        findRuns(function, get<KnownMasks>(function, analyses), get<ShapeAnalysis>(function, analyses), Costs(context));
    erase_if(runs, [&](const Run &run) {
        return isEarly && !run.isUsuallyAllOn && none_of(run.accesses, std::mem_fn(&Access::isIndexed));
    });
    for (const Run &run : reverse(runs)) {
        context.remark(*run.accesses.front().call, StoresUnmasked);
        unmask(run);
    }
    return !runs.empty();
}

} // namespace

bool unmaskEarly(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    return unmaskRuns(function, analyses, context, /*isEarly=*/true);
}

bool unmaskStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    return unmaskRuns(function, analyses, context, /*isEarly=*/false);
}

} // namespace weft::transform::masks
