// Joins two gathers that read neighbouring elements except at an edge, as those of a linear interpolation do.
//
//   a = gather(p + 4*x, m)                     if (x1 == x + 1 in all the lanes of m)
//   b = gather(p + 4*x1, m)                        a, b = the halves of a 64-bit gather(p + 4*x, m)
//     where x1 = min(x + 1, last)              else  the two gathers, marked rare
//
// The clamps only suggest which gathers to try. The comparison decides.
#include "opt/memory/access.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"
#include "opt/memory/shape_analysis.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(PairedGathers, Remark, "gather shares one of twice the size with its neighbour, except at an edge");

/// How far back a gather looks for its partner, and how many operations of its index may move up to that.
constexpr unsigned kMaxEarlier = 8;
constexpr unsigned kMaxDistance = 200;
constexpr unsigned kMaxHoistDepth = 6;

/// `second`'s address is `first`'s, plus an element for each that `secondIndex` is above `firstIndex`.
struct Pair {
    Access first;
    Access second;
    Value *firstIndex;
    Value *secondIndex;
};

Value *withoutClamps(Value *index) {
    while (auto *extreme = dyn_cast<MinMaxIntrinsic>(index))
        index = extreme->getOperand(getSplatValue(extreme->getLHS()) ? 1 : 0);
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
    const auto shapeOf = [&](Value *value) { return shapes.of(value).shape; };
    if (from->getType() != to->getType() || !from->getType()->isIntOrIntVectorTy(32) ||
        distance != (shapeOf(to) - shapeOf(from)) * std::int64_t{first.elementBytes()})
        return std::nullopt;
    const LaneShape unclamped = shapeOf(withoutClamps(to));
    if ((unclamped != shapeOf(from) + 1 && unclamped != shapeOf(withoutClamps(from)) + 1) ||
        !isUndisturbed(first, second))
        return std::nullopt;
    return Pair{first, second, from, to};
}

void join(const Pair &pair, Replacements &replacements) {
    const Access &first = pair.first;
    FixedVectorType *type = first.machineType();
    IRBuilder<> builder(first.call);
    Value *next = builder.CreateAdd(pair.firstIndex, ConstantInt::get(pair.firstIndex->getType(), 1));
    Value *isNext = builder.CreateFreeze(builder.CreateAnd(builder.CreateICmpEQ(pair.secondIndex, next),
                                                           builder.CreateICmpSGT(pair.secondIndex, pair.firstIndex)));
    Value *atEdge = builder.CreateAnd(first.mask(), builder.CreateNot(isNext));
    Instruction *fastEnd = nullptr;
    Instruction *slowEnd = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateIsNull(maskBits(builder, atEdge)), first.call, &fastEnd, &slowEnd,
                                  MDBuilder(builder.getContext()).createLikelyBranchWeights());

    builder.SetInsertPoint(fastEnd);
    Type *doubled = type->getWithNewType(builder.getIntNTy(2 * type->getScalarSizeInBits()));
    Value *both = builder.CreateBitCast(callBuiltin(builder, Builtin::Gather, doubled, {first.address(), first.mask()}),
                                        VectorType::getDoubleElementsVectorType(type));
    for (const auto &[half, access] : enumerate(std::array{first, pair.second})) {
        builder.SetInsertPoint(fastEnd);
        Value *fast = builder.CreateBitCast(builder.CreateShuffleVector(both, createStrideMask(half, 2, first.lanes())),
                                            first.type());
        builder.SetInsertPoint(slowEnd);
        Value *addresses = first.address();
        if (half == 1) {
            Type *wide = type->getWithNewType(builder.getInt64Ty());
            addresses = builder.CreateGEP(type->getElementType(), addresses,
                                          builder.CreateSub(builder.CreateSExt(pair.secondIndex, wide),
                                                            builder.CreateSExt(pair.firstIndex, wide)));
        }
        const Access slow{callBuiltin(builder, Builtin::Gather, first.type(), {addresses, first.mask()})};
        slow.markRare();
        PHINode *merged = PHINode::Create(first.type(), 2, "", first.call->getParent()->begin());
        merged->addIncoming(fast, fastEnd->getParent());
        merged->addIncoming(slow.call, slowEnd->getParent());
        replacements.replace(access, merged);
    }
}

std::vector<Pair> findPairs(ArrayRef<Access> gathers, const DominatorTree &dominators) {
    ShapeAnalysis shapes(dominators);
    std::vector<Pair> pairs;
    SmallVector<Access> single;
    for (const Access &gather : gathers) {
        std::optional<Pair> pair;
        for (std::size_t back = 1; !pair && back <= std::min<std::size_t>(kMaxEarlier, single.size()); ++back) {
            const Access *earlier = single.end() - back;
            pair = matchPair(*earlier, gather, shapes);
            if (pair && canHoist(pair->firstIndex, *earlier->call, dominators, kMaxHoistDepth) &&
                canHoist(pair->secondIndex, *earlier->call, dominators, kMaxHoistDepth))
                single.erase(earlier);
            else
                pair.reset();
        }
        if (!pair) {
            single.push_back(gather);
            continue;
        }
        // Where the indices are subtracted, it is the first one that comes with the second gather.
        hoist(pair->firstIndex, *pair->first.call, dominators);
        hoist(pair->secondIndex, *pair->first.call, dominators);
        pairs.push_back(*pair);
    }
    return pairs;
}

} // namespace

bool pairGathers(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> gathers = indexedAccessesOf(function);
    erase_if(gathers,
             [](const Access &access) { return access.isStore() || access.isRare() || access.elementBytes() > 4; });
    if (gathers.size() < 2)
        return false;
    const std::vector<Pair> pairs = findPairs(gathers, analyses.getResult<DominatorTreeAnalysis>(function));
    Replacements replacements;
    for (const Pair &pair : reverse(pairs)) {
        remark(context, *pair.second.call, PairedGathers);
        join(pair, replacements);
    }
    return replacements.any();
}

} // namespace weft
