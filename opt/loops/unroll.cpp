// choose-unrolling: tells LLVM's unroller how far to unroll each loop whose count is known only at run time.
//
// A loop of a few instructions spends much of its time on counting and branching. A longer one gains nothing but size.
// Uniform loops are left to LLVM's own judgement.
#include "builtins/calls.h"
#include "opt/loops/jam.h"
#include "opt/loops/passes.h"
#include "opt/loops/versioning.h"
#include "opt/masks/timing.h"
#include "opt/uniform/passes.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned kMostCopies = 4;
/// An addition and a branch, and the share of an iteration that they may take.
constexpr unsigned kOverheadSlots = 2;
constexpr unsigned kOverheadShare = 8;

unsigned copiesOf(const Loop &loop, const Target &target) {
    // The rows of a nest are often too short to repay the set-up.
    if (loop.getNumBlocks() != 1 || !loop.isOutermost() || !getBooleanLoopAttribute(&loop, kForeachLoop))
        return 1;
    unsigned slots = 0;
    for (const Instruction &instruction : *loop.getHeader())
        slots += timingOf(instruction, target).slots;
    unsigned copies = 1;
    while (copies < kMostCopies && copies * slots < kOverheadSlots * kOverheadShare)
        copies *= 2;
    return copies;
}

} // namespace

bool chooseUnrolling(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (hasUnrollTransformation(loop) != TM_Unspecified)
            continue;
        const bool isTransformed =
            getBooleanLoopAttribute(loop, kJammedLoop) || getBooleanLoopAttribute(loop, kRemainderLoop);
        if (!isTransformed && isUniformLoop(*loop))
            continue;
        if (const unsigned copies = isTransformed ? 1 : copiesOf(*loop, context.target); copies > 1)
            addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
        else
            loop->setLoopAlreadyUnrolled();
    }
    return true;
}

} // namespace weft
