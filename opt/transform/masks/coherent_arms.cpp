// copy-coherent-arms: gives each arm of a `cif` a copy for when every lane is on.
//
//     if (any(m)) arm(m)   =>   if (all(m)) arm(all on); else if (any(m)) arm(m)
//
// The arm is all that the branch's one side dominates, so what it computes leaves it only through phis.
#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ArmCopied, Remark, "this branch has a copy without a mask, for when every lane is on");

/// Budgets for size: the instructions of one arm, and of all the copies in a function.
constexpr unsigned kMostInArm = 600;
constexpr unsigned kMostInAll = 1500;
/// How much more often the lanes are taken to be all on than not.
constexpr unsigned kOdds = 8;

bool isCoherent(const AnyBranch &branch) {
    const auto *bits = dyn_cast<CallInst>(cast<Instruction>(branch.branch->getCondition())->getOperand(0));
    return bits && bits->hasFnAttr(kCoherent) && !isa<Constant>(branch.mask) && !prefixLength(branch.mask) &&
           branch.ifAny->getSinglePredecessor() && !isa<PHINode>(branch.ifAny->front());
}

/// Whether there is an access or a blend to be saved. Otherwise the test would only cost time.
bool usesMasks(const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
        return enablingMask(&instruction) || matchBlend(const_cast<Instruction *>(&instruction));
    });
}

void copyArm(const AnyBranch &branch, ArrayRef<BasicBlock *> arm) {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : arm) {
        BasicBlock *copy = blocks.emplace_back(CloneBasicBlock(block, copies, ".all", block->getParent()));
        copy->moveBefore(branch.ifAny);
        copies[block] = copy;
    }
    copies[branch.mask] = Constant::getAllOnesValue(branch.mask->getType());
    remapInstructionsInBlocks(blocks, copies);
    for (const auto &[block, copy] : zip(arm, blocks))
        for (BasicBlock *next : successors(block))
            if (!copies.count(next))
                addIncomingCopies(*next, *block, copies);

    BasicBlock *head = branch.branch->getParent();
    BasicBlock *partial = head->splitBasicBlock(branch.branch, "partial");
    head->getTerminator()->eraseFromParent();
    IRBuilder<> builder(head);
    builder.SetCurrentDebugLocation(branch.branch->getDebugLoc());
    builder.CreateCondBr(createAllTest(builder, branch.mask), blocks.front(), partial,
                         MDBuilder(head->getContext()).createBranchWeights(kOdds, 1));
}

} // namespace

bool copyCoherentArms(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    // Outer arms go first. The arms inside are then copied in the version with every lane on, and not in the other.
    SmallPtrSet<BasicBlock *, 16> done;
    unsigned copied = 0;
    const auto copyNext = [&] {
        for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
            const std::optional<AnyBranch> branch = matchAnyBranch(block->getTerminator());
            if (!branch || !isCoherent(*branch) || !done.insert(branch->ifAny).second)
                continue;
            SmallVector<BasicBlock *> arm;
            analyses.getResult<DominatorTreeAnalysis>(function).getDescendants(branch->ifAny, arm);
            unsigned size = 0;
            for (const BasicBlock *part : arm)
                size += part->size();
            if (size > kMostInArm || copied + size > kMostInAll || none_of(arm, usesMasks))
                continue;
            context.remark(*branch->branch, ArmCopied);
            copyArm(*branch, arm);
            analyses.invalidate(function, PreservedAnalyses::none());
            done.insert_range(arm);
            copied += size;
            return true;
        }
        return false;
    };
    while (copyNext()) {
    }
    return copied != 0;
}

} // namespace weft::transform::masks
