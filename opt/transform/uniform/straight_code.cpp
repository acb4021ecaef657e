// vectorise-straight-code: LLVM's SLP vectoriser, on the functions that it does not get wrong.
//
// LLVM 22 narrows the operand of `uitofp (sext x)` and still converts it as unsigned, which loses the copied sign bits.
#include "opt/transform/uniform/passes.h"
#include "opt/transform/uniform/vectorise.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Vectorize/SLPVectorizer.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

/// Fewer operations in a block would not repay the time of looking, nor the wait if a caller has just stored their
/// operands.
constexpr int kLeastScalarOperations = 24;

void setVolatile(ArrayRef<Instruction *> accesses, bool isVolatile) {
    for (Instruction *access : accesses) {
        if (auto *load = dyn_cast<LoadInst>(access))
            load->setVolatile(isVolatile);
        else
            cast<StoreInst>(access)->setVolatile(isVolatile);
    }
}

} // namespace

bool hasScalarWork(Function &function, FunctionAnalysisManager &analyses) {
    const auto isScalarArithmetic = [](const Instruction &step) {
        return step.getType()->isFloatingPointTy() && isa<BinaryOperator, IntrinsicInst>(step);
    };
    const auto storesScalar = [](const Instruction &step) {
        return isa<StoreInst>(step) && step.getOperand(0)->getType()->isFloatingPointTy();
    };
    return hasUniformLoop(function, analyses) ||
           (!function.hasOptSize() && any_of(function, [&](const BasicBlock &block) {
               return count_if(block, isScalarArithmetic) >= kLeastScalarOperations && any_of(block, storesScalar);
           }));
}

bool vectoriseStraightCode(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const DataLayout &layout = function.getDataLayout();
    const auto convertsSignBits = [&](const Instruction &step) {
        return isa<UIToFPInst>(step) && !step.getType()->isVectorTy() && !step.hasNonNeg() &&
               ComputeNumSignBits(step.getOperand(0), layout) > 1 && !isKnownNonNegative(step.getOperand(0), layout);
    };
    if (any_of(instructions(function), convertsSignBits))
        return false;
    // The vectoriser leaves a volatile access alone.
    SmallVector<Instruction *> scalars;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        append_range(scalars, findRecentPairs(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function)));
    setVolatile(scalars, true);
    const bool changed = !SLPVectorizerPass().run(function, analyses).areAllPreserved();
    setVolatile(scalars, false);
    return changed;
}

} // namespace weft::transform::uniform
