// guard-neighbours: tests that two gathers read neighbouring elements, as those of an interpolation do except at an
// edge, so that `plan-accesses` can join them.
//
//   a = gather(p + 4*x, m)                      if (x1 == x + 1 in all the lanes of m)
//   b = gather(p + 4*x1, m)               =>        a = gather(p + 4*x, m);  b = gather(p + 4*x + 4, m)
//     where x1 = min(x + 1, last)               else  the two gathers, marked rare
//
// The clamps only suggest which gathers to try. The comparison decides.
#include "opt/analysis/cost.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(PairedGathers, Remark, "gather shares its addresses with its neighbour, except at an edge");

/// Budgets: how far back a gather looks for its partner, and how many operations of its index may move up to that.
constexpr unsigned kMaxEarlier = 16;
constexpr unsigned kMaxDistance = 200;
constexpr unsigned kMaxHoistDepth = 6;
constexpr std::int64_t kMaxStepElements = 4;

/// `second`'s address is `first`'s, plus `step` bytes for each that `secondIndex` is above `firstIndex`.
struct Pair {
    Access first;
    Access second;
    WeakTrackingVH firstIndex;
    WeakTrackingVH secondIndex;
    std::int64_t step;
};

Value *withoutClamps(Value *index) {
    while (auto *minMax = dyn_cast<MinMaxIntrinsic>(index))
        index = minMax->getOperand(getSplatValue(minMax->getLHS()) ? 1 : 0);
    return index;
}

bool canHoist(Value *value, Instruction &place, const DominatorTree &dominators, unsigned depth) {
    if (dominators.dominates(value, &place))
        return true;
    auto *instruction = cast<Instruction>(value);
    return depth > 0 && instruction != &place && !instruction->mayReadFromMemory() &&
           isSafeToSpeculativelyExecute(instruction) && all_of(instruction->operand_values(), [&](Value *operand) {
               return canHoist(operand, place, dominators, depth - 1);
           });
}

void hoist(Value *value, Instruction &place, const DominatorTree &dominators) {
    if (dominators.dominates(value, &place))
        return;
    for (Value *operand : cast<Instruction>(value)->operand_values())
        hoist(operand, place, dominators);
    cast<Instruction>(value)->moveBefore(place.getIterator());
}

bool isUndisturbed(const Access &first, const Access &second) {
    unsigned distance = 0;
    return first.call->getParent() == second.call->getParent() &&
           none_of(make_range(first.call->getIterator(), second.call->getIterator()), [&](const Instruction &between) {
               return ++distance > kMaxDistance || between.mayHaveSideEffects();
           });
}

std::optional<Pair> matchPair(const Access &first, const Access &second, ShapeAnalysis &shapes) {
    if (first.mask() != second.mask() || first.type() != second.type())
        return std::nullopt;
    const LaneShape distance = shapes.of(second.address()).shape - shapes.of(first.address()).shape;
    if (distance.terms().size() != 2 ||
        !all_of(distance.terms(), [](const LaneShape::Term &term) { return term.product[0].isVarying; }))
        return std::nullopt;
    Value *from = shapes.symbols.valueOf(distance.terms()[0].product[0]);
    Value *to = shapes.symbols.valueOf(distance.terms()[1].product[0]);
    if (distance.terms()[0].coefficient[0] > 0)
        std::swap(from, to);
    const std::int64_t step = std::abs(distance.terms()[0].coefficient[0]);
    const auto shapeOf = [&](Value *value) { return shapes.of(value).shape; };
    if (from->getType() != to->getType() || !from->getType()->isIntOrIntVectorTy(32) ||
        distance != (shapeOf(to) - shapeOf(from)) * step || step % first.elementBytes() != 0 ||
        step > kMaxStepElements * first.elementBytes())
        return std::nullopt;
    const LaneShape unclamped = shapeOf(withoutClamps(to));
    if ((unclamped != shapeOf(from) + 1 && unclamped != shapeOf(withoutClamps(from)) + 1) ||
        !isUndisturbed(first, second))
        return std::nullopt;
    return Pair{first, second, from, to, step};
}

bool gains(const Pair &pair, const Costs &costs) {
    IndexedForm form = pair.first.form();
    const double apart = 2 * costs.cheapest(form).cost;
    form.fields |= 1U << pair.step / form.elementBytes;
    return costs.cheapest(form).cost + costs.model.biasedBranch < apart;
}

std::vector<Pair> findPairs(ArrayRef<Access> gathers, ShapeAnalysis &shapes, const DominatorTree &dominators,
                            const Costs &costs) {
    std::vector<Pair> pairs;
    SmallVector<Access> single;
    for (const Access &gather : gathers) {
        std::optional<Pair> pair;
        for (std::size_t back = 1; !pair && back <= std::min<std::size_t>(kMaxEarlier, single.size()); ++back) {
            const Access *earlier = single.end() - back;
            pair = matchPair(*earlier, gather, shapes);
            if (pair && gains(*pair, costs) && canHoist(pair->firstIndex, *earlier->call, dominators, kMaxHoistDepth) &&
                canHoist(pair->secondIndex, *earlier->call, dominators, kMaxHoistDepth))
                single.erase(earlier);
            else
                pair.reset();
        }
        if (!pair) {
            single.push_back(gather);
            continue;
        }
        hoist(pair->firstIndex, *pair->first.call, dominators);
        hoist(pair->secondIndex, *pair->first.call, dominators);
        pairs.push_back(*pair);
    }
    DenseMap<const CallInst *, std::size_t> places;
    for (const auto &[place, gather] : enumerate(gathers))
        places[gather.call] = place;
    sort(pairs,
         [&](const Pair &a, const Pair &b) { return places.lookup(a.first.call) < places.lookup(b.first.call); });
    return pairs;
}

void moveBesideFirst(const Pair &pair) {
    pair.second.call->moveAfter(pair.first.call);
    IRBuilder<> builder(pair.second.call);
    Type *wide = pair.firstIndex->getType()->getWithNewBitWidth(64);
    Value *steps =
        builder.CreateSub(builder.CreateSExt(pair.secondIndex, wide), builder.CreateSExt(pair.firstIndex, wide));
    pair.second.call->setArgOperand(0, stepBy(builder, pair.step, pair.first.address(), steps));
}

bool sharesTest(const Pair &earlier, const Pair &later) {
    return earlier.firstIndex == later.firstIndex && earlier.secondIndex == later.secondIndex &&
           earlier.first.mask() == later.first.mask() &&
           earlier.second.call->getParent() == later.first.call->getParent() &&
           earlier.second.call->comesBefore(later.first.call) && canExtendRun(earlier.second.call, later.first.call);
}

void version(ArrayRef<Pair> pairs) {
    const Pair &pair = pairs.front();
    IRBuilder<> builder(pair.first.call);
    Value *next = builder.CreateAdd(pair.firstIndex, ConstantInt::get(pair.firstIndex->getType(), 1));
    Value *isNext = builder.CreateFreeze(builder.CreateAnd(builder.CreateICmpEQ(pair.secondIndex, next),
                                                           builder.CreateICmpSGT(pair.secondIndex, pair.firstIndex)));
    Value *atEdge = builder.CreateAnd(pair.first.mask(), builder.CreateNot(isNext));
    SmallVector<Access> accesses;
    for (const Pair &each : pairs)
        accesses.append({each.first, each.second});
    versionAccesses(accesses, builder.CreateIsNull(maskBits(builder, atEdge)));
    for (const Pair &each : pairs) {
        builder.SetInsertPoint(each.second.call);
        each.second.call->setArgOperand(0, offsetBy(builder, each.first.address(), each.step));
    }
}

} // namespace

bool guardNeighbours(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> gathers = indexedAccessesOf(function);
    erase_if(gathers, [](const Access &access) { return access.isStore() || access.isRare(); });
    if (gathers.size() < 2)
        return false;
    const std::vector<Pair> pairs = findPairs(gathers, get<ShapeAnalysis>(function, analyses),
                                              analyses.getResult<DominatorTreeAnalysis>(function), Costs(context));
    for (const Pair &pair : pairs) {
        context.remark(*pair.second.call, PairedGathers);
        moveBesideFirst(pair);
    }
    // Pairs with the same indices share a test, such as those of two rows or of several fields.
    for (ArrayRef<Pair> rest = pairs; !rest.empty();) {
        std::size_t count = 1;
        while (count < rest.size() && sharesTest(rest.end()[-1 - count], rest.end()[-count]))
            ++count;
        version(rest.take_back(count));
        rest = rest.drop_back(count);
    }
    return !pairs.empty();
}

} // namespace weft::transform::memory
