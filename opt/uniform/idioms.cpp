// recognise-idioms: LLVM's loop idioms, such as memset and memcpy, for uniform loops alone.
//
// A `foreach` that fills or copies already moves whole vectors, and is quicker than a call on a short array.
#include "opt/masks/timing.h"
#include "opt/uniform/passes.h"
#include "builtins/calls.h"

#include <llvm/Transforms/Scalar/LoopIdiomRecognize.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace weft {

using namespace llvm;

namespace {

struct UniformIdioms : PassInfoMixin<UniformIdioms> {
    PreservedAnalyses run(Loop &loop, LoopAnalysisManager &analyses, LoopStandardAnalysisResults &results,
                          LPMUpdater &updater) {
        return isUniformLoop(loop) ? LoopIdiomRecognizePass().run(loop, analyses, results, updater)
                                   : PreservedAnalyses::all();
    }
};

} // namespace

bool isUniformLoop(const Loop &loop) {
    const auto isScalar = [](const Instruction &instruction) {
        const auto isVector = [](const Value *value) { return value->getType()->isVectorTy(); };
        // The builtins that are left by now work on tiles and matrices.
        return !isVector(&instruction) && none_of(instruction.operand_values(), isVector) && !builtinOf(&instruction);
    };
    return loop.isInnermost() && all_of(loop.blocks(), [&](const BasicBlock *block) {
               return isRareBlock(*block) || all_of(*block, isScalar);
           });
}

bool hasUniformLoop(Function &function, FunctionAnalysisManager &analyses) {
    return !function.hasOptSize() && any_of(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder(),
                                            [](const Loop *loop) { return isUniformLoop(*loop); });
}

bool recogniseIdioms(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    return hasUniformLoop(function, analyses) &&
           !createFunctionToLoopPassAdaptor(UniformIdioms()).run(function, analyses).areAllPreserved();
}

} // namespace weft
