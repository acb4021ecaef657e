// Keeps uniform accesses scalar where a vector load would straddle what was stored a moment before. mark-sliding-loops
// tells the loop vectoriser so, and vectorise-straight-code asks for the accesses to hide from the SLP vectoriser.
//
//     for (j) for (k = 0; k < 4; ++k) out[j + k] += ...
//
// A core hands a load the data of one earlier store. A load that needs parts of several waits until they have all
// reached the cache, which takes longer than the scalar code. LLVM's vectorisers do not look for this beyond one loop.
#include "opt/ir/control_flow.h"
#include "opt/transform/uniform/passes.h"
#include "opt/transform/uniform/vectorise.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <numeric>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

/// What was stored more iterations ago than this, or more bytes away, is no matter.
constexpr std::int64_t kRecentIterations = 8;
constexpr std::int64_t kNearBytes = 64;
/// A budget for compile time.
constexpr size_t kMostPairs = 4096;

/// Calls `visit` for each load of `reader` and each store of `writer`.
void forEachPair(const Loop &reader, const Loop &writer, function_ref<void(LoadInst &, StoreInst &)> visit) {
    SmallVector<LoadInst *> loads;
    SmallVector<StoreInst *> stores;
    for (BasicBlock *block : writer.blocks()) {
        for (Instruction &access : *block) {
            if (auto *store = dyn_cast<StoreInst>(&access); store && store->isSimple())
                stores.push_back(store);
            else if (auto *load = dyn_cast<LoadInst>(&access); load && load->isSimple() && reader.contains(block))
                loads.push_back(load);
        }
    }
    if (loads.size() * stores.size() <= kMostPairs)
        for (LoadInst *load : loads)
            for (StoreInst *store : stores)
                visit(*load, *store);
}

/// Takes no index to wrap, which is good enough for a guess at speed.
struct Unwrapper : SCEVRewriteVisitor<Unwrapper> {
    using SCEVRewriteVisitor::SCEVRewriteVisitor;

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the visitor calls these by name.
    /// A guess must not pass its flags on to the expressions that other passes read.
    const SCEV *visitAddRecExpr(const SCEVAddRecExpr *walk) {
        SmallVector<const SCEV *> parts(map_range(walk->operands(), [&](const SCEV *part) { return visit(part); }));
        return SE.getAddRecExpr(parts, walk->getLoop(), SCEV::FlagAnyWrap);
    }

    const SCEV *visitSignExtendExpr(const SCEVSignExtendExpr *extension) {
        const SCEV *index = extension->getOperand();
        if (!isa<SCEVAddExpr, SCEVAddRecExpr>(index))
            return extension;
        SmallVector<const SCEV *> parts;
        for (const SCEV *part : index->operands())
            parts.push_back(visit(SE.getSignExtendExpr(part, extension->getType())));
        const auto *walk = dyn_cast<SCEVAddRecExpr>(index);
        return walk ? SE.getAddRecExpr(parts, walk->getLoop(), SCEV::FlagAnyWrap) : SE.getAddExpr(parts);
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

/// The address of `access` in the first iteration of the loops inside `loop`.
const SCEV *firstAddress(Instruction &access, const Loop &loop, ScalarEvolution &evolution) {
    const SCEV *address = Unwrapper(evolution).visit(evolution.getSCEV(getLoadStorePointerOperand(&access)));
    for (const SCEVAddRecExpr *walk = nullptr;
         (walk = dyn_cast<SCEVAddRecExpr>(address)) && walk->getLoop() != &loop && loop.contains(walk->getLoop());)
        address = walk->getStart();
    return address;
}

/// The bytes from `store` to `load`, if that is a small constant.
std::optional<std::int64_t> distanceBetween(const SCEV *load, const SCEV *store, ScalarEvolution &evolution) {
    const std::optional<APInt> distance = evolution.computeConstantDifference(load, store);
    return distance && distance->abs().ule(kNearBytes) ? std::optional(distance->getSExtValue()) : std::nullopt;
}

std::optional<std::int64_t> stepOf(const SCEV *address, const Loop &loop, ScalarEvolution &evolution) {
    if (evolution.isLoopInvariant(address, &loop))
        return 0;
    const auto *walk = dyn_cast<SCEVAddRecExpr>(address);
    const auto *step = walk ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
    return step ? step->getAPInt().trySExtValue() : std::nullopt;
}

/// What all the changes of `address` within `loop` are multiples of, or 0.
std::int64_t grainOf(const SCEV *address, const Loop &loop, ScalarEvolution &evolution) {
    const auto *sum = dyn_cast<SCEVAddExpr>(address);
    std::uint64_t grain = 0;
    for (const SCEV *term : sum ? sum->operands() : ArrayRef<const SCEV *>()) {
        if (evolution.isLoopInvariant(term, &loop))
            continue;
        if (term->getType()->isPointerTy())
            return 0;
        const auto *product = dyn_cast<SCEVMulExpr>(term);
        const auto *factor = product ? dyn_cast<SCEVConstant>(product->getOperand(0)) : nullptr;
        grain = std::gcd(
            grain,
            (factor ? factor->getAPInt().abs() : evolution.getConstantMultiple(term)).getLimitedValue(INT32_MAX));
    }
    return static_cast<std::int64_t>(grain);
}

/// Whether `loop` reads a short window that the loop around it moves along what it stores.
bool slidesOverRecentStores(const Loop &loop, ScalarEvolution &evolution, const Target &target) {
    const Loop *outer = loop.getParentLoop();
    // A range that shrinks or grows, as in a triangular solve, is mostly long.
    if (!evolution.hasLoopInvariantBackedgeTakenCount(&loop) ||
        evolution.containsAddRecurrence(evolution.getBackedgeTakenCount(&loop)))
        return false;
    bool slides = false;
    forEachPair(loop, *outer, [&](LoadInst &load, StoreInst &store) {
        const SCEV *read = firstAddress(load, *outer, evolution);
        const std::optional<std::int64_t> step = stepOf(read, *outer, evolution);
        slides |= step && std::abs(*step) < target.vectorBits() / 8 && (*step != 0 || !loop.contains(&store)) &&
                  !loop.isLoopInvariant(load.getPointerOperand()) &&
                  distanceBetween(read, firstAddress(store, *outer, evolution), evolution);
    });
    return slides;
}

} // namespace

bool markSlidingLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (loop->isOutermost() || !isUniformLoop(*loop) ||
            !slidesOverRecentStores(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function), context.target))
            continue;
        addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", 1);
        changed = true;
    }
    return changed;
}

SmallSetVector<Instruction *, 8> findRecentPairs(const Loop &loop, ScalarEvolution &evolution) {
    SmallSetVector<Instruction *, 8> found;
    forEachPair(loop, loop, [&](LoadInst &load, StoreInst &store) {
        const SCEV *read = firstAddress(load, loop, evolution);
        const std::int64_t distance =
            distanceBetween(read, firstAddress(store, loop, evolution), evolution).value_or(0);
        if (distance == 0)
            return;
        // An index that comes from data may move either way.
        const std::optional<std::int64_t> step = stepOf(read, loop, evolution);
        const std::int64_t moved = step ? *step : grainOf(read, loop, evolution) * (distance < 0 ? 1 : -1);
        if (moved != 0 && distance % moved == 0 && -distance / moved > 0 && -distance / moved <= kRecentIterations)
            found.insert_range(std::array<Instruction *, 2>{&load, &store});
    });
    return found;
}

} // namespace weft::transform::uniform
