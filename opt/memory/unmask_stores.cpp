// unmask-stores: below AVX-512, gives a run of stores under one mask a copy for when every lane is on.
//
//     masked_store(p, x, m)             if (all(m))  store x, y and z
//     masked_store(p + 32, y, m)   =>   else         the stores as they were
//     masked_store(p + 64, z, m)
//
// A masked store takes more than ten cycles on AMD's cores, and SSE has none.
#include "opt/masks/known_mask.h"
#include "opt/masks/locals.h"
#include "opt/masks/mask_ir.h"
#include "opt/memory/access.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"
#include "opt/memory/runs.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StoresUnmasked, Remark, "these stores have a copy without a mask, for when every lane is on");

/// Fewer would not pay for the times that the branch is mispredicted.
constexpr unsigned kFewestStores = 3;

using Run = SmallVector<Access>;

bool mayGain(const Access &access, const KnownMasks &known) {
    if (!access.isStore() || access.isRare() || isa<Constant>(access.mask()) || prefixLength(access.mask()))
        return false;
    // A scatter to a local array may yet become blends of registers.
    return !known.factsOf(access.mask(), *access.call).anyOff() &&
           !(access.isIndexed() && localBehind(access.address()));
}

std::vector<Run> findRuns(Function &function, const KnownMasks &known) {
    std::vector<Run> runs;
    for (const Access &access : accessesOf(function)) {
        if (!mayGain(access, known))
            continue;
        const Access *last = runs.empty() ? nullptr : &runs.back().back();
        if (!last || last->mask() != access.mask() || last->call->getParent() != access.call->getParent() ||
            !isCheaplyDuplicated(last->call, access.call))
            runs.emplace_back();
        runs.back().push_back(access);
    }
    erase_if(runs, [](const Run &run) { return run.size() < kFewestStores; });
    return runs;
}

void unmask(const Run &run) {
    Value *mask = run.front().mask();
    IRBuilder<> builder(run.front().call);
    Value *isWhole = builder.CreateNot(createAnyTest(builder, builder.CreateNot(mask)));
    ValueToValueMapTy copies;
    const BasicBlock *whole = duplicateRun(*run.front().call, *run.back().call, isWhole, copies)->getSuccessor(0);
    mask->replaceUsesWithIf(Constant::getAllOnesValue(mask->getType()),
                            [&](const Use &use) { return cast<Instruction>(use.getUser())->getParent() == whole; });
}

} // namespace

bool unmaskStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.target.maskBits == 1)
        return false;
    const std::vector<Run> runs =
        findRuns(function, KnownMasks(function, analyses.getResult<DominatorTreeAnalysis>(function)));
    for (const Run &run : reverse(runs)) {
        remark(context, *run.front().call, StoresUnmasked);
        unmask(run);
    }
    return !runs.empty();
}

} // namespace weft
