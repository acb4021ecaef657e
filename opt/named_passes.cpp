// weft's passes, by the names that the phases and `weft-opt` call them.
#include "opt/phases.h"

#include "opt/lower/passes.h"
#include "opt/lower/x86/passes.h"
#include "opt/matrix/passes.h"
#include "opt/transform/arithmetic/passes.h"
#include "opt/transform/calls/passes.h"
#include "opt/transform/large/passes.h"
#include "opt/transform/library/passes.h"
#include "opt/transform/loops/passes.h"
#include "opt/transform/masks/passes.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/IR/DebugInfo.h>

namespace weft {
namespace {

using namespace transform;

/// Without -g the positions are there only for diagnostics, and would slow the back end.
bool stripPositions(llvm::Module &module, llvm::ModuleAnalysisManager &, const PassContext &context) {
    return !context.settings.debugInfo && !context.settings.sanitizeAddress && llvm::StripDebugInfo(module);
}

constexpr NamedPass kPasses[] = {
    {"bypass-nan-checks", arithmetic::bypassNanChecks},
    {"canonicalise-nans", arithmetic::canonicaliseNans},
    {"contract", arithmetic::contractProducts},
    {"define-out-of-range", arithmetic::defineOutOfRange},
    {"divide-by-constants", arithmetic::divideByConstants},
    {"expand-division", arithmetic::expandDivision},
    {"fence-nan-checks", arithmetic::fenceNanChecks},
    {"find-min-max", arithmetic::findMinMax},
    {"find-saturation", arithmetic::findSaturation},
    {"narrow-arithmetic", arithmetic::narrowArithmetic},
    {"find-local-parameters", calls::findLocalParameters},
    {"inline-formulas", calls::inlineFormulas},
    {"inline-hot-calls", calls::inlineHotCalls},
    {"mark-noalias", calls::markNoAlias},
    {"price-builtins", calls::priceBuiltins},
    {"promote-arguments", calls::promoteArguments},
    {"propagate-shapes", calls::propagateShapes},
    {"specialise-masks", calls::specialiseMasks},
    {"version-in-place", calls::versionInPlace},
    {"check-tiles", matrix::checkTiles},
    {"combine", large::combineInstructions},
    {"cut-long-blocks", large::cutLongBlocks},
    {"expand-maths", library::expandMaths},
    {"expand-portable", library::expandPortable},
    {"fold-library", library::foldLibrary},
    {"carry-stores", loops::carryStores},
    {"choose-unrolling", loops::chooseUnrolling},
    {"count-in-vectors", loops::countInVectors},
    {"hoist-branches", loops::hoistBranches},
    {"interleave-loops", loops::interleaveLoops},
    {"mark-array-loops", loops::markArrayLoops},
    {"mark-folding-loops", loops::markFoldingLoops},
    {"refill-lanes", loops::refillLanes},
    {"split-divergent-loops", loops::splitDivergentLoops},
    {"split-foreach", loops::splitForeach},
    {"unroll-fully", loops::unrollFully},
    {"widen-gangs", loops::widenGangs},
    {"align-spills", lower::alignSpills},
    {"index-lanes", lower::indexLanes},
    {"lower-blends", lower::lowerBlends},
    {"lower-consecutive", lower::lowerConsecutive},
    {"lower-indexed", lower::lowerIndexed},
    {"lower-masks", lower::lowerMasks},
    {"pass-masks", lower::passMasks},
    {"update-lanes", lower::updateLanes},
    {"widen-masks", lower::widenMasks},
    {"expand-for-target", lower::x86::expandForTarget},
    {"expand-half", lower::x86::expandHalf},
    {"fence-byte-shuffles", lower::x86::fenceByteShuffles},
    {"fence-divisions", lower::x86::fenceDivisions},
    {"fence-load-masks", lower::x86::fenceLoadMasks},
    {"fence-masked-stores", lower::x86::fenceMaskedStores},
    {"fence-odd-vectors", lower::x86::fenceOddVectors},
    {"fence-shuffled-constants", lower::x86::fenceShuffledConstants},
    {"fence-spreads", lower::x86::fenceSpreads},
    {"fence-ternary-logic", lower::x86::fenceTernaryLogic},
    {"fence-word-products", lower::x86::fenceWordProducts},
    {"keep-blends", lower::x86::keepBlends},
    {"keep-comparisons", lower::x86::keepComparisons},
    {"pack-truncations", lower::x86::packTruncations},
    {"pair-products", lower::x86::pairProducts},
    {"preserve-registers", lower::x86::preserveRegisters},
    {"quiet-shifts", lower::x86::quietShifts},
    {"sink-offsets", lower::x86::sinkOffsets},
    {"zero-undefined", lower::zeroUndefined},
    {"lower-tiles", matrix::lowerTiles},
    {"blend-locals", masks::blendLocals},
    {"copy-coherent-arms", masks::copyCoherentArms},
    {"drop-dead-lanes", masks::dropDeadLanes},
    {"flatten-narrow-loops", masks::flattenNarrowLoops},
    {"fold-comparisons", masks::foldComparisons},
    {"fold-masks", masks::foldMasks},
    {"forward-masked-stores", masks::forwardMaskedStores},
    {"forget-locals", masks::forgetLocals},
    {"if-convert", masks::ifConvert},
    {"merge-stores", masks::mergeStores},
    {"narrow-bools", masks::narrowBools},
    {"promote-masked", masks::promoteMasked},
    {"relax-blends", masks::relaxBlends},
    {"reuse-loads", masks::reuseLoads},
    {"scalarise-uniforms", masks::scalariseUniforms},
    {"sink-blends", masks::sinkBlends},
    {"sink-values", masks::sinkValues},
    {"split-counters", masks::splitCounters},
    {"unmask-early", masks::unmaskEarly},
    {"unmask-stores", masks::unmaskStores},
    {"unswitch-masks", masks::unswitchMasks},
    {"absorb-nan-indices", memory::absorbNanIndices},
    {"convert-tables", memory::convertTables},
    {"fold-accesses", memory::foldAccesses},
    {"guard-accesses", memory::guardAccesses},
    {"guard-agreement", memory::guardAgreement},
    {"guard-neighbours", memory::guardNeighbours},
    {"guard-unsigned", memory::guardUnsigned},
    {"guard-windows", memory::guardWindows},
    {"hoist-loads", memory::hoistLoads},
    {"narrow-gathers", memory::narrowGathers},
    {"plan-accesses", memory::planAccesses},
    {"promote-variables", memory::promoteVariables},
    {"report-gathers", memory::reportGathers},
    {"share-indices", memory::shareIndices},
    {"sink-addresses", memory::sinkAddresses},
    {"split-constant-masks", memory::splitConstantMasks},
    {"split-edges", memory::splitEdges},
    {"version-loops", memory::versionLoops},
    {"version-strides", memory::versionStrides},
    {"wrap-offsets", memory::wrapOffsets},
    {"place-matrix-tiles", matrix::placeMatrixTiles},
    {"resolve-matrices", matrix::resolveMatrices},
    {"strip-positions", stripPositions},
    {"mark-short-loops", uniform::markShortLoops},
    {"mark-sliding-loops", uniform::markSlidingLoops},
    {"outline-rare-blocks", uniform::outlineRareBlocks},
    {"scalarise-short-gangs", uniform::scalariseShortGangs},
    {"recognise-idioms", uniform::recogniseIdioms},
    {"thread-branches", uniform::threadBranches},
    {"unswitch-uniform-loops", uniform::unswitchUniformLoops},
    {"vectorise-loops", uniform::vectoriseLoops},
    {"vectorise-straight-code", transform::uniform::vectoriseStraightCode},
};

} // namespace

llvm::ArrayRef<NamedPass> namedPasses() {
    return kPasses;
}

} // namespace weft
