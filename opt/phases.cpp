// The pipeline. It takes the place of LLVM's own, which spends most of its time on what this language does not need.
#include "opt/phases.h"

namespace weft {
namespace {

using enum When;

// clang-format off
/// Inlines, promotes variables to registers, decides the rounding, and only then copies code.
constexpr PassRow kInline[] = {
    {"define-out-of-range", Reproducible},
    {"canonicalise-nans", Reproducible},
    {"forget-locals", Optimised},
    {"sroa", Optimised},
    {"inline-formulas", Optimised},
    {"always-inline", Always},
    {"promote-variables", Unoptimised},
    {"blend-locals", Optimised},
    {"forget-locals inlined", Optimised},
    {"sroa inlined", Optimised},
    {"narrow-bools", Optimised},
    {"bypass-nan-checks", Reproducible},
    {"early-cse", Optimised},
    {"fold-masks", Optimised},
    {"contract", Optimised},
    {"split-foreach", Always},
    {"check-tiles", Always},
    {"lower-expect", Optimised},
    {"drop-dead-lanes", ForSpeed},
    {"scalarise-uniforms", ForSpeed},
    {"fold-masks split", Optimised},
    {"simplifycfg", Optimised},
    {"ipsccp<no-func-spec>", Optimised},
    {"deadargelim", Optimised},
    {"specialise-masks", ForSpeed},
    {"globaldce", Optimised},
    {"price-builtins", ForSpeed},
    {"inline-hot-calls", ForSpeed},
    {"cgscc(inline,function(blend-locals,forget-locals,sroa,narrow-bools,early-cse,fold-masks,simplifycfg),function-attrs)", Optimised},
    {"globalopt", Optimised},
    {"globaldce inlined", Always},
    {"propagate-shapes", ForSpeed},
    {"find-local-parameters", Optimised},
    {"fold-library", Optimised},
    {"expand-portable", Always},
    {"mark-noalias", Optimised},
    {"version-in-place", ForSpeed},
    {"resolve-matrices", Always},
};
constexpr Family kInlineLowers[] = {Family::Foreach, Family::Portable};

/// Simplifies masks, and unrolls the loops that have a small constant count.
constexpr PassRow kMasks[] = {
    {"drop-dead-lanes", Optimised},
    {"adce", Optimised},
    {"split-counters", Optimised},
    {"fold-comparisons", Optimised},
    {"scalarise-uniforms", Optimised},
    {"copy-coherent-arms", ForSpeed},
    {"fold-masks", Optimised},
    {"simplifycfg", Optimised},
    {"split-divergent-loops", ForSpeed},
    {"fold-masks split", ForSpeed},
    {"simplifycfg split", ForSpeed},
    {"reuse-loads tested", Optimised},
    {"sink-addresses", Optimised},
    {"loop(loop-rotate)", Optimised},
    {"mark-array-loops", Unrolling},
    {"unroll-fully", Unrolling},
    {"blend-locals", Optimised},
    {"forget-locals", Optimised},
    {"sroa", Optimised},
    {"early-cse<memssa>", Optimised},
    {"reuse-loads", Optimised},
    {"thread-branches", ForSpeed},
    {"unswitch-masks", ForSpeed},
    {"fold-masks unrolled", Optimised},
    {"simplifycfg unrolled", Optimised},
    {"refill-lanes", Unrolling},
};

/// Chooses how each gather and scatter is done, and simplifies what that lays open.
constexpr PassRow kMemory[] = {
    {"promote-arguments", ForSpeed},
    {"find-min-max", Optimised},
    {"absorb-nan-indices", Always},
    {"fold-accesses", Optimised},
    {"narrow(merge-stores,fold-masks,flatten-narrow-loops,simplifycfg,fold-masks,simplifycfg,drop-dead-lanes)", Unrolling},
    {"hoist-loads", ForSpeed},
    {"version-strides", ForSpeed},
    {"channels(early-cse,simplifycfg,unroll-fully,early-cse,simplifycfg,fold-accesses)", Unrolling},
    {"version-loops", ForSpeed},
    {"split-edges", ForSpeed},
    {"widen-gangs", Unrolling},
    {"guard-accesses", ForSpeed},
    {"guard-unsigned", ForSpeed},
    {"guard-neighbours", ForSpeed},
    {"unmask-early", ForSpeed},
    {"plan-accesses", Optimised},
    {"wrap-offsets", Always},
    {"share-indices", ForSpeed},
    {"find-saturation", Optimised},
    {"blend-locals", Optimised},
    {"sroa", Optimised},
    {"scalarise-uniforms", Optimised},
    {"fold-masks", Optimised},
    {"if-convert", Optimised},
    {"simplifycfg", Optimised},
    {"forward-masked-stores", Optimised},
    {"merge-stores", Optimised},
    {"fold-masks merged", Optimised},
    {"unmask-stores", ForSpeed},
    {"drop-dead-lanes", Optimised},
    {"scalarise-uniforms unblended", ForSpeed},
};

/// Expands the library's builtins.
constexpr PassRow kLibrary[] = {
    {"convert-tables", ForSpeed},
    {"fold-library", Optimised},
    {"sink-values", ForSpeed},
    {"expand-maths", Always},
    {"bypass-nan-checks", Reproducible},
    {"globaldce", Always},
    {"expand-for-target", Always},
};
constexpr Family kLibraryLowers[] = {Family::Maths};

/// LLVM's own simplifications, with accesses still as builtins.
constexpr PassRow kSimplify[] = {
    {"mark-sliding-loops", ForSpeed},
    {"scalarise-short-gangs", ForSpeed},
    {"split-constant-masks", Optimised},
    {"sroa", Optimised},
    {"lower-blends", Optimised},
    {"combine", Optimised},
    {"simplifycfg", Optimised},
    {"reassociate", Optimised},
    {"loop-mssa(loop-rotate,licm,simple-loop-unswitch)", Optimised},
    {"switching(loop-mssa(simple-loop-unswitch<nontrivial>),simplifycfg)", ForSpeed},
    {"hoist-branches", ForSpeed},
    {"promote-masked", ForSpeed},
    {"loop(indvars)", Optimised},
    {"recognise-idioms", ForSpeed},
    {"loop(loop-deletion)", Optimised},
    {"expand-division", Optimised},
    {"divide-by-constants", Optimised},
    {"gvn<no-pre>", Optimised},
    {"reuse-loads", Optimised},
    {"memcpyopt", Optimised},
    {"dse", Optimised},
    {"mark-short-loops", Unrolling},
    {"mark-folding-loops", Unrolling},
    {"loop-unroll<O2;no-partial;no-runtime;no-peeling>", Unrolling},
    {"plan-accesses", Optimised},
    {"expand-for-target", Optimised},
    {"fold-masks", Optimised},
    {"combine unrolled", Optimised},
    {"forward-masked-stores", ForSpeed},
    {"merge-stores", ForSpeed},
    {"unswitch-uniform-loops", ForSpeed},
    {"simplifycfg unrolled", Optimised},
    {"loop-mssa(licm)", Unrolling},
};

/// Vectorises uniform loops, and interleaves or unrolls the others.
constexpr PassRow kLoops[] = {
    {"outline-rare-blocks", ForSpeed},
    {"uniform(correlated-propagation,combine,simplifycfg,loop(loop-rotate),loop-simplify)", ForSpeed},
    {"vectorise-loops", ForSpeed},
    {"scalar(combine,simplifycfg,vectorise-straight-code,combine,loop-mssa(licm))", ForSpeed},
    {"carry-stores", ForSpeed},
    {"guard-windows", ForSpeed},
    {"expand-for-target", ForSpeed},
    {"guard-agreement", ForSpeed},
    {"interleave-loops", Unrolling},
    {"choose-unrolling", Unrolling},
    {"loop-unroll<O2;partial;runtime;no-peeling>", Unrolling},
    {"uniform(jump-threading,combine)", Unrolling},
    {"relax-blends", ForSpeed},
    {"sink-blends", ForSpeed},
    {"adce", Optimised},
    {"infer-alignment", Optimised},
    {"tailcallelim", Optimised},
    {"simplifycfg<switch-to-lookup>", Optimised},
};

/// Lowers matrices and tile calls.
constexpr PassRow kTiles[] = {
    {"place-matrix-tiles", Always},
    {"lower-tiles", Always},
};
constexpr Family kTilesLowers[] = {Family::Matrix, Family::Tile};

/// Lowers the remaining builtins. InstCombine may no longer run.
constexpr PassRow kLower[] = {
    {"narrow-arithmetic", Optimised},
    {"pair-products", Optimised},
    {"pack-truncations", Optimised},
    {"report-gathers", Optimised},
    {"update-lanes", ForSpeed},
    {"index-lanes", ForSpeed},
    {"narrow-gathers", ForSpeed},
    {"lower-consecutive", Always},
    {"lower-indexed", Always},
    {"count-in-vectors", ForSpeed},
    {"early-cse", ForSpeed},
    {"expand-half", Always},
    {"lower-masks", Always},
    {"quiet-shifts", Always},
    {"keep-blends", Optimised},
    {"zero-undefined", Optimised},
    {"pass-masks", Optimised},
    {"preserve-registers", Optimised},
    {"cut-long-blocks", Optimised},
    {"widen-masks", Optimised},
    {"align-spills", Optimised},
    {"asan", Sanitized},
};
constexpr Family kLowerLowers[] = {Family::Instruction, Family::Memory, Family::Mask};

/// Hides from the back end what it would compile wrongly. No pass that simplifies may follow.
constexpr PassRow kFence[] = {
    {"fence-divisions", Always},
    {"fence-shuffled-constants", Optimised},
    {"fence-spreads", Always},
    {"fence-byte-shuffles", Always},
    {"fence-word-products", Always},
    {"fence-ternary-logic", Always},
    {"fence-masked-stores", Always},
    {"fence-load-masks", Always},
    {"fence-nan-checks", Reproducible},
    {"fence-odd-vectors", Always},
    {"keep-comparisons", Optimised},
    {"sink-offsets", Optimised},
    {"strip-positions", Always},
    {"strip-dead-prototypes", Always},
};

constexpr Phase kPhases[] = {
    {"inline", kInline, kInlineLowers},
    {"masks", kMasks},
    {"memory", kMemory},
    {"library", kLibrary, kLibraryLowers},
    {"simplify", kSimplify},
    {"loops", kLoops},
    {"tiles", kTiles, kTilesLowers},
    {"lower", kLower, kLowerLowers},
    {"fence", kFence},
};
// clang-format on

/// Within a phase. Between phases, accesses are planned before LICM and Reassociate drop the `nsw` that proves an index
/// cannot wrap, and InstCombine runs before half arithmetic and masks are widened, which it would undo.
constexpr PassOrder kOrder[] = {
    {"inline/define-out-of-range", "inline/always-inline", "inlining folds what is out of range to poison"},
    {"inline/canonicalise-nans", "inline/always-inline", "inlining folds operations, each to a NaN of LLVM's choice"},
    {"inline/sroa inlined", "inline/bypass-nan-checks", "a store to a variable shows the bits of a NaN"},
    {"inline/contract", "inline/split-foreach", "the whole gangs and the tail must round alike"},
    {"inline/contract", "inline/specialise-masks", "the copies of a function must round alike"},
    {"inline/check-tiles", "inline/simplifycfg", "merging the tile calls of two branches would hide their numbers"},
    {"inline/lower-expect", "inline/simplifycfg", "a branch must be marked as rare before it can be if-converted"},
    {"inline/blend-locals", "inline/sroa inlined", "SROA leaves alone a variable that a builtin is passed"},
    {"inline/sroa inlined", "inline/fold-masks", "masks are followed through registers, not through memory"},
    {"inline/scalarise-uniforms", "inline/specialise-masks",
     "a call in a loop whose varying counter is the same in all lanes has every lane on"},
    {"inline/deadargelim", "inline/specialise-masks",
     "a function that only hands its mask to one that ignores it needs no copy"},
    {"masks/drop-dead-lanes", "masks/scalarise-uniforms", "a varying loop counter is uniform once its blend has gone"},
    {"masks/drop-dead-lanes", "masks/adce",
     "a variable that is declared outside its loop is carried round it by blends"},
    {"masks/fold-comparisons", "masks/scalarise-uniforms", "a mask that is made of uniform comparisons is uniform"},
    {"masks/reuse-loads tested", "masks/sink-addresses", "two loads must have one address for the second to go"},
    {"masks/sink-addresses", "masks/loop(loop-rotate)", "rotation makes a phi of each value that the test shares"},
    {"masks/early-cse<memssa>", "masks/thread-branches", "two reads of a flag must be one value"},
    {"masks/scalarise-uniforms", "masks/copy-coherent-arms", "a uniform condition needs no copy"},
    {"masks/copy-coherent-arms", "masks/fold-masks", "the copy loses its blends when its mask is folded"},
    {"masks/simplifycfg unrolled", "masks/refill-lanes", "the state of a loop must be in its phis, to be queued"},
    {"memory/promote-arguments", "memory/fold-accesses", "an index in a register can have a shape"},
    {"memory/fold-accesses", "memory/hoist-loads", "a gather with one address becomes a load"},
    {"memory/hoist-loads", "memory/version-loops", "a test before a loop needs the sizes and pointers that it reads"},
    {"memory/hoist-loads", "memory/version-strides", "a stride is often read from a struct"},
    {"memory/version-loops", "memory/split-edges", "what holds for a whole loop needs no gangs of its own"},
    {"memory/split-edges", "memory/widen-gangs", "only a loop without tests is widened"},
    {"memory/split-edges", "memory/guard-accesses", "what cannot be tested for many gangs is tested for each"},
    {"memory/widen-gangs", "memory/plan-accesses", "shuffles do not work lane by lane"},
    {"memory/guard-accesses", "memory/plan-accesses", "a guard leaves strided addresses on its fast path"},
    {"memory/guard-unsigned", "memory/plan-accesses", "a guard leaves constant distances on its fast path"},
    {"memory/guard-neighbours", "memory/plan-accesses", "a guard leaves neighbouring addresses on its fast path"},
    {"memory/unmask-early", "memory/plan-accesses", "a scatter with every lane on has cheaper strategies"},
    {"memory/merge-stores", "memory/unmask-stores", "the stores of two arms mostly need no mask once they are one"},
    {"memory/plan-accesses", "memory/wrap-offsets", "an offset that may wrap has no shape"},
    {"memory/wrap-offsets", "memory/share-indices", "the parts of an offset that fits 32 bits need not fit"},
    {"memory/plan-accesses", "memory/sroa", "a local array that a foreach indexes is accessed by gathers until then"},
    {"memory/if-convert", "memory/forward-masked-stores", "values are forwarded only within a block"},
    {"library/sink-values", "library/expand-maths", "a call can be moved only until it has branches"},
    {"library/expand-maths", "library/expand-for-target", "the maths functions use the target's builtins"},
    {"simplify/loop-mssa(loop-rotate,licm,simple-loop-unswitch)", "simplify/promote-masked",
     "the address and the mask must have left the loop"},
    {"simplify/loop-mssa(loop-rotate,licm,simple-loop-unswitch)", "simplify/hoist-branches",
     "the loads that a branch depends on must have left the loop"},
    {"simplify/hoist-branches", "simplify/loop-mssa(licm)", "what follows from a branch can leave the loop after it"},
    {"simplify/mark-sliding-loops", "simplify/reassociate",
     "the steps of an index are known only while it has its `nsw`"},
    {"simplify/split-constant-masks", "simplify/sroa", "a short foreach fills a local struct by a masked store"},
    {"simplify/expand-division", "simplify/gvn<no-pre>", "GVN hides a uniform divisor in a phi of splats"},
    {"simplify/plan-accesses", "simplify/expand-for-target", "a look-up becomes a permutation"},
    {"loops/guard-windows", "loops/expand-for-target", "a look-up becomes a permutation"},
    {"loops/guard-windows", "loops/guard-agreement", "lanes that agree are also close, so one test will do"},
    {"loops/interleave-loops", "loops/relax-blends", "a copy with no lane on must change nothing"},
    {"loops/interleave-loops", "loops/sink-blends", "a branch is shared among the copies by the blends that follow it"},
    {"tiles/place-matrix-tiles", "tiles/lower-tiles", "matrices become tile calls"},
    {"lower/update-lanes", "lower/lower-indexed", "it looks for a gather and a scatter"},
    {"lower/widen-masks", "lower/align-spills", "a mask takes the registers of its final width"},
    {"lower/lower-consecutive", "lower/lower-indexed", "a store may become a scatter"},
    {"lower/lower-indexed", "lower/count-in-vectors", "an index that only makes addresses needs no vector"},
    {"lower/lower-indexed", "lower/lower-masks", "it must know the tail of a foreach"},
    {"lower/lower-indexed", "lower/early-cse", "accesses with one vector of indices take it apart only once"},
    {"lower/lower-masks", "lower/keep-blends", "it looks for selects"},
    {"lower/cut-long-blocks", "lower/widen-masks", "a mask that crosses a cut should be wide"},
    {"lower/pass-masks", "lower/widen-masks", "a mask that arrives wide should stay so"},
    {"fence/fence-word-products", "fence/fence-odd-vectors", "a fence on a long vector has shuffles of its own"},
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
    case Reproducible:
        return settings.reproducible;
    case Sanitized:
        return settings.sanitizeAddress;
    }
    llvm_unreachable("unknown condition");
}

} // namespace

llvm::ArrayRef<Phase> phases() {
    return kPhases;
}

llvm::ArrayRef<PassOrder> passOrder() {
    return kOrder;
}

llvm::SmallVector<llvm::StringRef, 0> rowsFor(const Phase &phase, const Settings &settings) {
    llvm::SmallVector<llvm::StringRef, 0> rows;
    for (const PassRow &row : phase.rows)
        if (applies(row.when, settings))
            rows.push_back(row.text);
    return rows;
}

} // namespace weft
