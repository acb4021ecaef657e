// The pipeline. It takes the place of LLVM's own, which spends most of its time on what this language does not need.
#include "opt/pass_table.h"

#include "opt/arithmetic/passes.h"
#include "opt/calls/passes.h"
#include "opt/large/passes.h"
#include "opt/library/passes.h"
#include "opt/loops/passes.h"
#include "opt/lower/passes.h"
#include "opt/masks/passes.h"
#include "opt/matrix/passes.h"
#include "opt/matrix_tiles/passes.h"
#include "opt/memory/passes.h"
#include "opt/tiles/passes.h"
#include "opt/uniform/passes.h"

#include <llvm/IR/DebugInfo.h>

namespace weft {
namespace {

using enum When;

/// Without -g the positions are there only for diagnostics, and would slow the back end.
bool stripPositions(llvm::Module &module, llvm::ModuleAnalysisManager &, const PassContext &context) {
    return !context.settings.debugInfo && !context.settings.sanitizeAddress && llvm::StripDebugInfo(module);
}

constexpr PassRow kPasses[] = {
    // Inline, and promote variables to registers.
    {"sroa", Optimised},
    {"inline-formulas", Optimised, inlineFormulas},
    {"always-inline", Always},
    {"promote-unwatched", Unoptimised, promoteUnwatched},
    {"blend-locals", Optimised, blendLocals},
    {"sroa", Optimised},

    // Decide the rounding, and only then copy code.
    {"early-cse", Optimised},
    {"fold-masks", Optimised, foldMasks},
    {"contract", Optimised, contractProducts},
    {"split-foreach", Always, splitForeach},
    {"check-tiles", Always, checkTiles},
    {"lower-expect", Optimised},

    {"fold-masks", Optimised, foldMasks},
    {"simplifycfg", Optimised},
    {"ipsccp<no-func-spec>", Optimised},
    {"deadargelim", Optimised},
    {"specialise-masks", ForSpeed, specialiseMasks},
    {"globaldce", Optimised},
    {"price-builtins", ForSpeed, priceBuiltins},
    {"cgscc(inline,function(blend-locals,sroa,early-cse,fold-masks,simplifycfg),function-attrs)", Optimised},
    {"globalopt", Optimised},
    {"globaldce", Always},
    {"find-local-parameters", Optimised, findLocalParameters},
    {"fold-library", Optimised, foldLibrary},
    {"expand-portable", Always, expandPortable},
    {"mark-noalias", Optimised, markNoAlias},
    {"version-in-place", ForSpeed, versionInPlace},

    // Resolve matrices.
    {"resolve-matrices", Always, resolveMatrices},

    // Simplify masks, and unroll the loops that have a small constant count.
    {"drop-dead-lanes", Optimised, dropDeadLanes},
    {"split-counters", Optimised, splitCounters},
    {"fold-comparisons", Optimised, foldComparisons},
    {"scalarise-uniforms", Optimised, scalariseUniforms},
    {"fold-masks", Optimised, foldMasks},
    {"simplifycfg", Optimised},
    {"split-divergent-loops", ForSpeed, splitDivergentLoops},
    {"fold-masks", ForSpeed, foldMasks},
    {"simplifycfg", ForSpeed},
    {"loop(loop-rotate)", Optimised},
    {"mark-array-loops", Unrolling, markArrayLoops},
    {"loop(loop-unroll-full)", Unrolling},
    {"blend-locals", Optimised, blendLocals},
    {"sroa", Optimised},
    {"early-cse<memssa>", Optimised},
    {"unswitch-masks", ForSpeed, unswitchMasks},
    {"fold-masks", Optimised, foldMasks},

    // Shape memory accesses.
    {"simplifycfg", Optimised},
    {"find-extremes", Optimised, findExtremes},
    {"absorb-nan-indices", Always, absorbNanIndices},
    {"fold-accesses", Optimised, foldAccesses},
    {"widen-gangs", Unrolling, widenGangs},
    {"version-loops", ForSpeed, versionLoops},
    {"guard-accesses", ForSpeed, guardAccesses},
    {"unmask-stores", ForSpeed, unmaskStores},
    {"shape-accesses", Optimised, shapeAccesses},
    {"slide-windows", Optimised, slideWindows},
    {"look-up-tables", Optimised, lookUpTables},
    {"pair-gathers", ForSpeed, pairGathers},
    {"wrap-offsets", Always, wrapOffsets},
    {"find-saturation", Optimised, findSaturation},

    // Simplify what the shapes have laid open.
    {"blend-locals", Optimised, blendLocals},
    {"sroa", Optimised},
    {"scalarise-uniforms", Optimised, scalariseUniforms},
    {"fold-masks", Optimised, foldMasks},
    {"flatten-branches", Optimised, flattenBranches},
    {"simplifycfg", Optimised},
    {"forward-masked-stores", Optimised, forwardMaskedStores},
    {"drop-dead-lanes", Optimised, dropDeadLanes},

    // Expand the high-level builtins.
    {"fold-library", Optimised, foldLibrary},
    {"expand-maths", Always, expandMaths},
    {"globaldce", Always},
    {"expand-for-target", Always, expandForTarget},

    // LLVM's optimisation.
    {"split-constant-masks", Optimised, splitConstantMasks},
    {"lower-masks", Optimised, lowerMasks},
    {"combine", Optimised, combineInstructions},
    {"simplifycfg", Optimised},
    {"reassociate", Optimised},
    {"loop-mssa(loop-rotate,licm,simple-loop-unswitch)", Optimised},
    {"loop(indvars)", Optimised},
    {"recognise-idioms", ForSpeed, recogniseIdioms},
    {"loop(loop-deletion)", Optimised},
    {"expand-division", Optimised, expandDivision},
    {"gvn", Optimised},
    {"memcpyopt", Optimised},
    {"dse", Optimised},
    {"fold-accesses", Optimised, foldAccesses},
    {"loop-unroll<O2;no-partial;no-runtime;no-peeling>", Unrolling},
    {"fold-masks", Optimised, foldMasks},
    {"combine", Optimised, combineInstructions},
    {"simplifycfg", Optimised},
    {"outline-rare-blocks", ForSpeed, outlineRareBlocks},
    {"uniform(dfa-jump-threading,correlated-propagation,vector-combine,combine,simplifycfg,loop(loop-rotate))",
     ForSpeed},
    {"vectorise-loops", ForSpeed, vectoriseLoops},
    {"uniform(loop-load-elim,combine,simplifycfg,slp-vectorizer,vector-combine,combine,loop-mssa(licm))", ForSpeed},
    {"jam-loops", Unrolling, jamLoops},
    {"choose-unrolling", Unrolling, chooseUnrolling},
    {"loop-unroll<O2;partial;runtime;no-peeling>", Unrolling},
    {"uniform(jump-threading,combine)", Unrolling},
    {"adce", Optimised},
    {"infer-alignment", Optimised},
    {"tailcallelim", Optimised},
    {"simplifycfg<switch-to-lookup>", Optimised},

    // Lower tiles.
    {"place-matrix-tiles", Always, placeMatrixTiles},
    {"lower-tiles", Always, lowerTiles},

    // Lower the remaining builtins.
    {"narrow-arithmetic", Optimised, narrowArithmetic},
    {"pair-products", Optimised, pairProducts},
    {"report-gathers", Optimised, reportGathers},
    {"merge-gathers", Optimised, mergeGathers},
    {"lower-memory", Always, lowerMemory},
    {"expand-half", Always, expandHalf},
    {"lower-masks", Always, lowerMasks},
    {"quiet-shifts", Always, quietShifts},
    {"keep-blends", Optimised, keepBlends},
    {"zero-undefined", Optimised, zeroUndefined},
    {"pass-masks", Optimised, passMasks},
    {"cut-long-blocks", Optimised, cutLongBlocks},
    {"widen-masks", Optimised, widenMasks},
    {"asan", Sanitized},

    // Hide from the back end what it would compile wrongly. No pass that simplifies may follow.
    {"fence-divisions", Always, fenceDivisions},
    {"fence-spreads", Always, fenceSpreads},
    {"fence-byte-shuffles", Always, fenceByteShuffles},
    {"fence-word-products", Always, fenceWordProducts},
    {"fence-ternary-logic", Always, fenceTernaryLogic},
    {"fence-masked-stores", Always, fenceMaskedStores},
    {"fence-odd-vectors", Always, fenceOddVectors},
    {"strip-positions", Always, stripPositions},
    {"strip-dead-prototypes", Always},
};

constexpr PassOrder kOrder[] = {
    {"contract", "split-foreach", "the whole gangs and the tail must round alike"},
    {"contract", "specialise-masks", "the copies of a function must round alike"},
    {"expand-division", "gvn", "GVN hides a uniform divisor in a phi of splats"},
    {"wrap-offsets", "combine", "InstCombine moves parts of an index into the base"},
    {"shape-accesses", "reassociate", "reassociation forgets that an index cannot wrap"},
    {"version-loops", "guard-accesses", "what cannot be tested before a loop is tested in it"},
    {"guard-accesses", "shape-accesses", "a guard leaves strided addresses on its fast path"},
    {"unmask-stores", "shape-accesses", "a store with every lane on has cheaper shapes"},
    {"guard-accesses", "expand-division", "a remainder has a lane shape, and its expansion has none"},
    {"look-up-tables", "expand-for-target", "a look-up becomes a permutation"},
    {"widen-gangs", "shape-accesses", "shuffles do not work lane by lane"},
    {"check-tiles", "simplifycfg", "merging the tile calls of two branches would hide their numbers"},
    {"resolve-matrices", "place-matrix-tiles", "it leaves the products that tiles can do"},
    {"place-matrix-tiles", "lower-tiles", "matrices become tile calls"},
    {"lower-expect", "simplifycfg", "a branch must be marked as rare before it can be flattened"},
    {"expand-maths", "expand-for-target", "the maths functions use the target's builtins"},
    {"combine", "expand-half", "InstCombine turns float arithmetic back into half"},
    {"sroa", "fold-masks", "masks are followed through registers, not through memory"},
    {"shape-accesses", "sroa", "a local array that a foreach indexes is accessed by gathers until then"},
    {"unswitch-masks", "shape-accesses", "an access with every lane on has cheaper shapes"},
    {"blend-locals", "sroa", "SROA leaves alone a variable that a builtin is passed"},
    {"deadargelim", "specialise-masks", "a function that only hands its mask to one that ignores it needs no copy"},
    {"drop-dead-lanes", "scalarise-uniforms", "a varying loop counter is uniform once its blend has gone"},
    {"fold-comparisons", "scalarise-uniforms", "a mask that is made of uniform comparisons is uniform"},
    {"flatten-branches", "forward-masked-stores", "the stores of an if and its else merge only within a block"},
    {"combine", "widen-masks", "InstCombine would narrow the masks again"},
    {"cut-long-blocks", "widen-masks", "a mask that crosses a cut should be wide"},
    {"pass-masks", "widen-masks", "a mask that arrives wide should stay so"},
    {"lower-masks", "keep-blends", "it looks for selects"},
    {"lower-memory", "fence-masked-stores", "it looks for LLVM's masked stores"},
    {"fence-word-products", "fence-odd-vectors", "a fence on a long vector has shuffles of its own"},
};

bool applies(When when, const Settings &settings) {
    switch (when) {
    case Always:
        return true;
    case Unoptimised:
        return settings.optLevel == 0;
    case Optimised:
        return settings.optLevel >= 1;
    case ForSpeed:
        return settings.optLevel >= 2;
    case Unrolling:
        return settings.optLevel >= 2 && settings.loopUnrolling;
    case Sanitized:
        return settings.sanitizeAddress;
    }
    llvm_unreachable("unknown condition");
}

} // namespace

llvm::ArrayRef<PassRow> passTable() {
    return kPasses;
}

llvm::ArrayRef<PassOrder> passOrder() {
    return kOrder;
}

llvm::SmallVector<llvm::StringRef, 0> passesFor(const Settings &settings) {
    llvm::SmallVector<llvm::StringRef, 0> names;
    for (const PassRow &row : kPasses)
        if (applies(row.when, settings))
            names.push_back(row.name);
    return names;
}

} // namespace weft
