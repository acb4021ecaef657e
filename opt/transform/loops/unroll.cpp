// choose-unrolling: tells LLVM's unroller how far to unroll each loop whose count is known only at run time.
//
// A loop of a few instructions spends much of its time on counting and branching. A longer one gains nothing but size.
// Uniform loops are left to LLVM's own judgement.
#include "opt/analysis/cost.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/interleave.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

constexpr unsigned kMostCopies = 4;
constexpr int kLeastMoves = 4;
/// The branch and the counter may take this fraction of an iteration.
constexpr double kOverheadShare = 3.0 / 16;

unsigned copiesOf(const Loop &loop, const Costs &costs) {
    if (loop.getNumBlocks() != 1)
        return 1;
    double slots = 0;
    for (const Instruction &instruction : *loop.getHeader())
        slots += costs.of(instruction).cost;
    // Each value that moves down a shift register costs a slot, and unrolling renames it instead.
    const auto moves = count_if(loop.getHeader()->phis(), [&](const PHINode &phi) {
        const auto *next = dyn_cast<PHINode>(phi.getIncomingValueForBlock(loop.getHeader()));
        return next && next->getParent() == loop.getHeader();
    });
    if (moves >= kLeastMoves && moves >= slots * kOverheadShare / 2)
        return kMostCopies;
    // The rows of a nest are often too short to repay the set-up.
    if (!loop.isOutermost())
        return 1;
    unsigned copies = 1;
    while (copies < kMostCopies && copies * slots * kOverheadShare < costs.model.biasedBranch)
        copies *= 2;
    return copies;
}

} // namespace

bool chooseUnrolling(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (hasUnrollTransformation(loop) != TM_Unspecified)
            continue;
        const bool isTransformed =
            getBooleanLoopAttribute(loop, kInterleavedLoop) || getBooleanLoopAttribute(loop, kRemainderLoop);
        if (!isTransformed && isUniformLoop(*loop))
            continue;
        if (const unsigned copies = isTransformed ? 1 : copiesOf(*loop, Costs(context)); copies > 1)
            addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
        else
            loop->setLoopAlreadyUnrolled();
    }
    return true;
}

} // namespace weft::transform::loops
