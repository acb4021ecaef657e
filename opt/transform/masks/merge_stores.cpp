// merge-stores: joins the masked stores that the arms of a varying branch make to one vector, after the branch.
//
//     if (any(m)) masked_store(p, v, m)             if (any(m)) ...
//     if (any(n)) masked_store(p, w, n)      =>     if (any(n)) ...
//                                                   masked_store(p, blend(n, w, v), m | n)
//
// The masks often add up to every lane, and the store is then a plain one. Nothing that a store sinks past may touch
// its lanes.
#include "builtins/calls.h"
#include "opt/analysis/dependence.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StoresMerged, Remark, "{0} stores under different masks became one", std::size_t);

/// Budgets for compile time: the merges that a store is tried with, and the instructions that one sinks past.
constexpr unsigned kMostOpen = 8;
constexpr unsigned kMostCrossed = 600;

struct Merge {
    /// In reverse post-order.
    SmallVector<Access, 2> stores;
    /// A block that dominates them, and the instruction after them all before which they are to be joined.
    BasicBlock *start;
    Instruction *end;
};

class Merger {
public:
    Merger(Function &function, FunctionAnalysisManager &analyses, const Target &target)
        : can(target.capabilities()), dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
          postDominators(analyses.getResult<PostDominatorTreeAnalysis>(function)),
          loops(analyses.getResult<LoopAnalysis>(function)), known(get<KnownMasks>(function, analyses)),
          shapes(get<ShapeAnalysis>(function, analyses)), dependences(get<Dependences>(function, analyses)) {}

    bool add(Merge &merge, const Access &store) {
        const Access &first = merge.stores.front();
        const LaneShape address = shapes.of(store.address()).shape;
        BasicBlock *block = store.call->getParent();
        if (store.type() != first.type() || address != shapes.of(first.address()).shape ||
            !shapes.symbols.pointerOf(address))
            return false;
        Merge grown = merge;
        grown.stores.push_back(store);
        grown.start = dominators.findNearestCommonDominator(merge.start, block);
        BasicBlock *last = postDominators.findNearestCommonDominator(
            postDominators.findNearestCommonDominator(merge.end->getParent(), block), grown.start);
        if (!last || !dominators.dominates(grown.start, last) ||
            !all_equal({loops.getLoopFor(grown.start), loops.getLoopFor(last), loops.getLoopFor(block),
                        loops.getLoopFor(first.call->getParent())}))
            return false;
        grown.end = last == block ? store.call : &*last->getFirstInsertionPt();
        if (!shapes.symbols.isAvailableAt(address, grown.end) ||
            !all_of(grown.stores, [&](const Access &each) { return canSink(each, grown); }))
            return false;
        merge = std::move(grown);
        return true;
    }

    Access emit(const Merge &merge, Replacements &replacements) {
        IRBuilder<> builder(merge.end);
        Value *value = nullptr;
        Value *mask = nullptr;
        for (const Access &store : merge.stores) {
            Value *own = isEmptyIfSkipped(store, merge)
                             ? store.mask()
                             : ifRun(store, store.mask(), Constant::getNullValue(store.mask()->getType()), merge);
            Value *stored = dominators.dominates(store.stored(), merge.end)
                                ? store.stored()
                                : ifRun(store, store.stored(), PoisonValue::get(store.type()), merge);
            const bool replacesAll = !mask || mask == own;
            value = replacesAll ? stored : builder.CreateSelect(own, stored, value);
            mask = replacesAll ? own : builder.CreateOr(mask, own);
            replacements.replace(store, nullptr);
        }
        builder.SetCurrentDebugLocation(merge.stores.back().call->getDebugLoc());
        Value *address = shapes.symbols.emit(builder, shapes.of(merge.stores.front().address()).shape);
        const Access merged{callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(), {address, value, mask})};
        if (merge.end == merge.stores.back().call && merge.stores.back().isOftenEmpty())
            merged.markOftenEmpty();
        return merged;
    }

private:
    bool canSink(const Access &store, const Merge &merge) {
        const Footprint footprint = *dependences.footprintOf(*store.call);
        SmallSetVector<Instruction *, 8> starts;
        starts.insert(store.call);
        unsigned crossed = 0;
        for (std::size_t next = 0; next < starts.size(); ++next) {
            for (Instruction *step = starts[next]; step && step != merge.end; step = step->getNextNode()) {
                if (++crossed > kMostCrossed || disturbs(*step, store, footprint, merge))
                    return false;
                if (!step->isTerminator())
                    continue;
                for (BasicBlock *successor : successors(step)) {
                    if (!dominators.properlyDominates(merge.start, successor) || successor == store.call->getParent())
                        return false;
                    starts.insert(&successor->front());
                }
            }
        }
        return true;
    }

    bool disturbs(Instruction &other, const Access &store, const Footprint &footprint, const Merge &merge) {
        if (!other.mayReadOrWriteMemory() && !other.mayHaveSideEffects())
            return false;
        if (any_of(merge.stores, [&](const Access &member) { return member.call == &other; }))
            return false;
        // An access under a disjoint mask can be in place, lane for lane. That holds for a store too, but a chain of
        // `else if` whose stores may pass each other is merged at once, and its mask is then known to be full only if
        // the branches go. They do in loops over narrow data; elsewhere the chain is better merged from its end.
        const std::optional<Access> access = Access::of(&other);
        if (access && !access->isIndexed() && access->elementBytes() == store.elementBytes() &&
            (!access->isStore() || store.elementBytes() < can.maskedElement) &&
            known.areDisjoint(access->mask(), store.mask()) &&
            dependences.areSameOrApart(footprint.shape, shapes.of(access->address()).shape))
            return false;
        return dependences.mayTouch(other, footprint);
    }

    /// Whether the mask of `store` is known at the end, and has no lane on wherever the store has been skipped.
    bool isEmptyIfSkipped(const Access &store, const Merge &merge) const {
        if (!dominators.dominates(store.mask(), merge.end))
            return false;
        for (BasicBlock *block = store.call->getParent(); !postDominators.dominates(block, merge.start);) {
            BasicBlock *above = dominators.getNode(block)->getIDom()->getBlock();
            const std::optional<AnyBranch> branch = matchAnyBranch(above->getTerminator());
            if (!postDominators.dominates(block, above) &&
                !(branch && branch->ifAny == block && known.isSubset(store.mask(), branch->mask)))
                return false;
            block = above;
        }
        return true;
    }

    /// At the end: `value` if `store` has run since the start, and otherwise `absent`.
    static Value *ifRun(const Access &store, Value *value, Constant *absent, const Merge &merge) {
        BasicBlock *block = store.call->getParent();
        if (block == merge.end->getParent())
            return value;
        SSAUpdater updater;
        updater.Initialize(value->getType(), "");
        updater.AddAvailableValue(merge.start, absent);
        updater.AddAvailableValue(block, value);
        return updater.GetValueInMiddleOfBlock(merge.end->getParent());
    }

    const Capabilities can;
    const DominatorTree &dominators;
    const PostDominatorTree &postDominators;
    const LoopInfo &loops;
    const KnownMasks &known;
    ShapeAnalysis &shapes;
    Dependences &dependences;
};

} // namespace

bool mergeStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> stores = accessesOf(function);
    erase_if(stores, [](const Access &access) {
        return !access.isStore() || access.isIndexed() || access.isRare() || isa<Constant>(access.mask());
    });
    if (stores.size() < 2)
        return false;
    Merger merger(function, analyses, context.target);
    std::vector<Merge> merges;
    for (const Access &store : stores) {
        const auto recent = MutableArrayRef(merges).take_back(kMostOpen);
        if (none_of(reverse(recent), [&](Merge &merge) { return merger.add(merge, store); }))
            merges.push_back({{store}, store.call->getParent(), store.call});
    }
    erase_if(merges, [](const Merge &merge) { return merge.stores.size() < 2; });
    Replacements replacements;
    SmallVector<Access> untested;
    for (const Merge &merge : merges) {
        context.remark(*merge.stores.back().call, StoresMerged, merge.stores.size());
        if (const Access merged = merger.emit(merge, replacements); merge.end != merge.stores.back().call)
            untested.push_back(merged);
    }
    for (const Access &store : untested) {
        IRBuilder<> builder(store.call);
        store.call->moveBefore(
            SplitBlockAndInsertIfThen(createAnyTest(builder, store.mask()), store.call, /*Unreachable=*/false)
                ->getIterator());
    }
    return !merges.empty();
}

} // namespace weft::transform::masks
