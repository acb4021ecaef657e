// unmask-stores: gives a run of accesses under one mask a copy for when every lane is on, where masks make them slow.
//
//     masked_store(p, x, m)             if (all(m))  store x, y and z
//     masked_store(p + 32, y, m)   =>   else         the stores as they were
//     masked_store(p + 64, z, m)
#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/versioning.h"

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StoresUnmasked, Remark, "these stores have a copy without a mask, for when every lane is on");

/// How much more often the lanes of a `cif` are taken to be all on than not.
constexpr unsigned kCoherentOdds = 8;

using Run = SmallVector<Access>;

bool isCoherent(const Value *mask) {
    return any_of(mask->users(),
                  [](const User *user) { return isa<CallInst>(user) && cast<CallInst>(user)->hasFnAttr(kCoherent); });
}

/// What `access` saves when every lane is on.
double savingOf(const Access &access, const KnownMasks &known, const Costs &costs) {
    // A scatter to a local array may yet become blends of registers.
    if (access.isRare() || isa<Constant>(access.mask()) || prefixLength(access.mask()) ||
        known.factsOf(access.mask(), *access.call).anyOff() || (access.isIndexed() && localBehind(access.address())))
        return 0;
    const bool hasInstruction = access.elementBytes() >= costs.can.maskedElement;
    if (!access.isStore() && (hasInstruction || access.isIndexed()))
        return 0;
    // Without an instruction, the access has a test of its own, which the run shares.
    return hasInstruction ? costs.ofMasked(true, access.elementBytes()) - costs.model.maskedLoad : costs.model.branch;
}

std::vector<Run> findRuns(Function &function, const KnownMasks &known, const Costs &costs) {
    std::vector<Run> runs;
    for (const Access &access : accessesOf(function)) {
        if (savingOf(access, known, costs) <= 0)
            continue;
        const Access *last = runs.empty() ? nullptr : &runs.back().back();
        if (!last || last->mask() != access.mask() || last->call->getParent() != access.call->getParent() ||
            !canExtendRun(last->call, access.call))
            runs.emplace_back();
        runs.back().push_back(access);
    }
    erase_if(runs, [&](const Run &run) {
        double saving = 0;
        for (const Access &access : run)
            saving += savingOf(access, known, costs);
        // Every lane is taken to be on half of the time, and nearly always if the program says so.
        return isCoherent(run.front().mask()) ? saving < costs.model.biasedBranch : saving / 2 < costs.model.branch;
    });
    return runs;
}

/// Makes `onAll`, which is all that its block does, come before `onAny`, the test that leads to that block.
void testAllFirst(BranchInst &onAll, const AnyBranch &onAny) {
    BasicBlock *first = onAny.branch->getParent();
    BasicBlock *second = onAll.getParent();
    BasicBlock *partial = onAll.getSuccessor(1);
    first->splice(first->end(), second);
    onAny.branch->moveBefore(*second, second->end());
    onAny.branch->replaceSuccessorWith(second, partial);
    onAll.setSuccessor(1, second);
    onAny.ifNone->replacePhiUsesWith(first, second);
}

void unmask(const Run &run) {
    Value *mask = run.front().mask();
    Instruction *first = run.front().call;
    BasicBlock *block = first->getParent();
    BasicBlock *above = block->getSinglePredecessor();
    const std::optional<AnyBranch> onAny = above ? matchAnyBranch(above->getTerminator()) : std::nullopt;
    const bool isExpected = isCoherent(mask);
    const bool takesArm = isExpected && onAny && onAny->mask == mask && onAny->ifAny == block &&
                          !isa<PHINode>(block->front()) && canExtendRun(&block->front(), first);
    if (takesArm)
        first = &block->front();

    IRBuilder<> builder(first);
    Value *isWhole = createAllTest(builder, mask);
    ValueToValueMapTy copies;
    BranchInst *branch = versionRun(*first, *run.back().call, isWhole, copies);
    const BasicBlock *whole = branch->getSuccessor(0);
    if (isExpected)
        branch->setMetadata(LLVMContext::MD_prof, MDBuilder(mask->getContext()).createBranchWeights(kCoherentOdds, 1));
    if (takesArm)
        testAllFirst(*branch, *onAny);
    mask->replaceUsesWithIf(Constant::getAllOnesValue(mask->getType()),
                            [&](const Use &use) { return cast<Instruction>(use.getUser())->getParent() == whole; });
}

} // namespace

bool unmaskStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const std::vector<Run> runs = findRuns(function, get<KnownMasks>(function, analyses), Costs(context));
    for (const Run &run : reverse(runs)) {
        context.remark(*run.front().call, StoresUnmasked);
        unmask(run);
    }
    return !runs.empty();
}

} // namespace weft::transform::masks
