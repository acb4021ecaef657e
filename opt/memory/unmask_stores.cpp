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
#include "opt/memory/abilities.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"
#include "opt/memory/runs.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StoresUnmasked, Remark, "these stores have a copy without a mask, for when every lane is on");

/// Fewer would not pay for the times that the branch is mispredicted, unless the program says that it seldom is.
constexpr unsigned kFewestStores = 3;

/// How much more often the lanes of a `cif` are taken to be all on than not.
constexpr unsigned kCoherentOdds = 8;

using Run = SmallVector<Access>;

bool isCoherent(const Value *mask) {
    return any_of(mask->users(),
                  [](const User *user) { return isa<CallInst>(user) && cast<CallInst>(user)->hasFnAttr(kCoherent); });
}

/// Without an instruction for it, a masked access has such a test of its own, which a run shares.
bool isEmulated(const Access &access, const PassContext &context) {
    return access.elementBytes() < memoryAbilities(context).maskedElementBytes;
}

bool mayGain(const Access &access, const KnownMasks &known, const PassContext &context) {
    if ((!access.isStore() && !isEmulated(access, context)) || access.isRare() || isa<Constant>(access.mask()) ||
        prefixLength(access.mask()))
        return false;
    // A scatter to a local array may yet become blends of registers.
    return !known.factsOf(access.mask(), *access.call).anyOff() &&
           !(access.isIndexed() && localBehind(access.address()));
}

std::vector<Run> findRuns(Function &function, const KnownMasks &known, const PassContext &context) {
    std::vector<Run> runs;
    for (const Access &access : accessesOf(function)) {
        if (!mayGain(access, known, context))
            continue;
        const Access *last = runs.empty() ? nullptr : &runs.back().back();
        if (!last || last->mask() != access.mask() || last->call->getParent() != access.call->getParent() ||
            !isCheaplyDuplicated(last->call, access.call))
            runs.emplace_back();
        runs.back().push_back(access);
    }
    erase_if(runs, [&](const Run &run) {
        const auto sharesTest = [&](const Access &access) {
            return !access.isIndexed() && isEmulated(access, context);
        };
        return count_if(run, [](const Access &access) { return access.isStore(); }) < kFewestStores &&
               count_if(run, sharesTest) < 2 && !isCoherent(run.front().mask());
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
                          !isa<PHINode>(block->front()) && isCheaplyDuplicated(&block->front(), first);
    if (takesArm)
        first = &block->front();

    IRBuilder<> builder(first);
    Value *isWhole = builder.CreateNot(createAnyTest(builder, builder.CreateNot(mask)));
    ValueToValueMapTy copies;
    BranchInst *branch = duplicateRun(*first, *run.back().call, isWhole, copies);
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
    if (context.target.maskBits == 1)
        return false;
    const std::vector<Run> runs =
        findRuns(function, KnownMasks(function, analyses.getResult<DominatorTreeAnalysis>(function)), context);
    for (const Run &run : reverse(runs)) {
        remark(context, *run.front().call, StoresUnmasked);
        unmask(run);
    }
    return !runs.empty();
}

} // namespace weft
