// unroll-fully: LLVM's unrolling of loops with a small constant count, but not of those that are better widened.
//
// A `foreach` over 16 or 32 bytes is one operation on a whole register, if it is still a loop when widen-gangs sees it.
#include "builtins/calls.h"
#include "opt/analysis/locals.h"
#include "opt/ir/access.h"
#include "opt/transform/loops/interleave.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// Unrolling would free a local array from memory, which gains more.
bool waitsForWidening(const Loop &loop) {
    const auto isLocalOrReal = [](Instruction &step) {
        const std::optional<Access> access = Access::of(&step);
        return step.getType()->isFPOrFPVectorTy() || (access && localBehind(access->address()));
    };
    return isNarrowForeach(&loop) && hasUnrollTransformation(&loop) == TM_Unspecified &&
           none_of(*loop.getHeader(), isLocalOrReal);
}

struct FullUnrolling : PassInfoMixin<FullUnrolling> {
    PreservedAnalyses run(Loop &loop, LoopAnalysisManager &analyses, LoopStandardAnalysisResults &results,
                          LPMUpdater &updater) {
        return waitsForWidening(loop) && results.SE.getSmallConstantTripCount(&loop) > 1
                   ? PreservedAnalyses::all()
                   : LoopFullUnrollPass().run(loop, analyses, results, updater);
    }
};

} // namespace

bool unrollFully(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    return !createFunctionToLoopPassAdaptor(FullUnrolling()).run(function, analyses).areAllPreserved();
}

} // namespace weft::transform::loops
