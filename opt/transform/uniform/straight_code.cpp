// vectorise-straight-code: LLVM's SLP vectoriser, on the functions that it does not get wrong.
//
// LLVM 22 narrows the operand of `uitofp (sext x)` and still converts it as unsigned, which loses the copied sign bits.
#include "opt/transform/uniform/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Vectorize/SLPVectorizer.h>

namespace weft::transform::uniform {

using namespace llvm;

bool vectoriseStraightCode(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const DataLayout &layout = function.getDataLayout();
    const auto convertsSignBits = [&](const Instruction &step) {
        return isa<UIToFPInst>(step) && !step.getType()->isVectorTy() && !step.hasNonNeg() &&
               ComputeNumSignBits(step.getOperand(0), layout) > 1 && !isKnownNonNegative(step.getOperand(0), layout);
    };
    return none_of(instructions(function), convertsSignBits) &&
           !SLPVectorizerPass().run(function, analyses).areAllPreserved();
}

} // namespace weft::transform::uniform
