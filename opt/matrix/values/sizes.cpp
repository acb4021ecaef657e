#include "opt/matrix/values/sizes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>

namespace weft::matrix {

using namespace llvm;

void shareSizes(Function &function, FunctionAnalysisManager &analyses) {
    AAResults &aliases = analyses.getResult<AAManager>(function);
    const auto &postDominators = analyses.getResult<PostDominatorTreeAnalysis>(function);
    const DataLayout &layout = function.getDataLayout();
    BasicBlock &entry = function.getEntryBlock();
    const bool callsReturn = all_of(instructions(function), [](const Instruction &call) { return call.willReturn(); });

    IRBuilder<> builder(&*entry.getFirstNonPHIOrDbgOrAlloca());
    for (Instruction &instruction : instructions(function)) {
        auto *load = dyn_cast<LoadInst>(&instruction);
        if (!load || !load->isSimple() || !load->getType()->isIntegerTy() || load->getParent() == &entry)
            continue;
        std::int64_t offset = 0;
        Value *object = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
        if (!isa<Argument>(object) || isModSet(aliases.getModRefInfoMask(object)))
            continue;
        if ((callsReturn && postDominators.dominates(load->getParent(), &entry)) ||
            isDereferenceableAndAlignedPointer(load->getPointerOperand(), load->getType(), load->getAlign(), layout))
            load->replaceAllUsesWith(builder.CreateAlignedLoad(
                load->getType(), builder.CreatePtrAdd(object, builder.getInt64(offset)), load->getAlign()));
    }
    analyses.invalidate(function, PreservedAnalyses::none());
    analyses.invalidate(function, EarlyCSEPass(/*UseMemorySSA=*/true).run(function, analyses));
}

} // namespace weft::matrix
