// recognise-idioms: LLVM's loop idioms, such as memset and memcpy, for uniform loops alone.
//
// A `foreach` that fills or copies already moves whole vectors, and is quicker than a call on a short array.
#include "opt/ir/control_flow.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Scalar/LoopIdiomRecognize.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

/// Whether LLVM could take `loop` for a CRC. LLVM 22 does so even if the bit that is tested is not the top one.
bool resemblesChecksum(const Loop &loop, ScalarEvolution &evolution) {
    return evolution.getSmallConstantTripCount(&loop) != 0 && any_of(loop.getHeader()->phis(), [](const PHINode &phi) {
               return any_of(phi.incoming_values(), IsaPred<SelectInst>);
           });
}

/// Whether `loop` moves so few elements, a number that varies, that a call of the C library would take longer.
bool isTooShortForCall(const Loop &loop, ScalarEvolution &evolution) {
    constexpr unsigned kMostIterations = 8;
    const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
    return most != 0 && most <= kMostIterations && evolution.getSmallConstantTripCount(&loop) == 0;
}

struct UniformIdioms : PassInfoMixin<UniformIdioms> {
    PreservedAnalyses run(Loop &loop, LoopAnalysisManager &analyses, LoopStandardAnalysisResults &results,
                          LPMUpdater &updater) {
        return isUniformLoop(loop) && !isTooShortForCall(loop, results.SE) && !resemblesChecksum(loop, results.SE)
                   ? LoopIdiomRecognizePass().run(loop, analyses, results, updater)
                   : PreservedAnalyses::all();
    }
};

} // namespace

bool hasUniformLoop(Function &function, FunctionAnalysisManager &analyses) {
    return !function.hasOptSize() && any_of(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder(),
                                            [](const Loop *loop) { return isUniformLoop(*loop); });
}

bool recogniseIdioms(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    return hasUniformLoop(function, analyses) &&
           !createFunctionToLoopPassAdaptor(UniformIdioms()).run(function, analyses).areAllPreserved();
}

} // namespace weft::transform::uniform
