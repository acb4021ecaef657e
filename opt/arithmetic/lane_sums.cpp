#include "opt/arithmetic/lane_sums.h"

#include "opt/arithmetic/word_instructions.h"
#include "opt/masks/mask_ir.h"
#include "opt/memory/access.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kMaxCarriers = 32;

using Carriers = SmallSetVector<Value *, 8>;

bool isAddition(Value *value) {
    return match(value, m_Add(m_Value(), m_Value()));
}

/// The values that `sum` flows into, if it meets only additions, phis and blends on its way to being totalled.
std::optional<Carriers> carriersOf(PHINode &sum) {
    Carriers carriers;
    carriers.insert(&sum);
    for (unsigned next = 0; next < carriers.size(); ++next) {
        for (User *user : carriers[next]->users()) {
            if (match(user, m_Intrinsic<Intrinsic::vector_reduce_add>()))
                continue;
            if (carriers.size() > kMaxCarriers || !(isAddition(user) || isa<PHINode>(user) || matchBlend(user)))
                return std::nullopt;
            carriers.insert(user);
        }
    }
    return carriers;
}

/// The carrier that `value` is, but for what has been added since; null if a blend chooses between two such.
Value *originOf(Value *value, const Carriers &carriers) {
    if (const std::optional<Blend> blend = carriers.contains(value) ? matchBlend(value) : std::nullopt) {
        Value *origin = originOf(blend->on, carriers);
        return origin == originOf(blend->off, carriers) ? origin : nullptr;
    }
    if (!carriers.contains(value) || !isAddition(value))
        return value;
    Value *left = cast<User>(value)->getOperand(0);
    Value *right = cast<User>(value)->getOperand(1);
    if (carriers.contains(left) == carriers.contains(right))
        return value;
    return originOf(carriers.contains(left) ? left : right, carriers);
}

std::optional<Packing> packingOf(Value *terms, Ranges &ranges) {
    Value *left = nullptr;
    Value *right = nullptr;
    const auto areBytes = [&] { return ranges.fitsUnsigned(left, 8) && ranges.fitsUnsigned(right, 8); };
    if (match(terms, m_Intrinsic<Intrinsic::abs>(m_Sub(m_Value(left), m_Value(right)))) && areBytes())
        return Packing{left, right, true};
    if (ranges.fitsUnsigned(terms, 8))
        return Packing{terms, Constant::getNullValue(terms->getType()), true};
    if (match(terms, m_Mul(m_Value(left), m_Value(right))) && ranges.fitsSigned(left, 16) &&
        ranges.fitsSigned(right, 16))
        return Packing{left, right, false};
    if (ranges.fitsSigned(terms, 16))
        return Packing{terms, ConstantInt::get(terms->getType(), 1), false};
    return std::nullopt;
}

} // namespace

std::optional<Packing> packingOfSum(PHINode &sum, Ranges &ranges) {
    Value *next = sum.getIncomingValueForBlock(sum.getParent());
    Value *term = nullptr;
    if (!sum.getType()->isVectorTy() || !sum.getType()->isIntOrIntVectorTy(32) || !sum.hasOneUse() ||
        !match(next, m_c_Add(m_Specific(&sum), m_Value(term))))
        return std::nullopt;
    const std::optional<Carriers> carriers = carriersOf(sum);
    if (!carriers || !all_of(*carriers, [&](Value *carrier) { return originOf(carrier, *carriers); }))
        return std::nullopt;
    return packingOf(term, ranges);
}

Value *emitPackedSum(IRBuilderBase &builder, const Packing &packing, BasicBlock *preheader, const Target &target) {
    const unsigned bits = packing.isDifferenceOfBytes ? 8 : 16;
    const unsigned lanes = lanesOf(packing.left);
    const WordInstructions &instructions = wordInstructions(target, std::max(lanes * bits, 128U));
    const unsigned registerLanes = instructions.lanes * 16 / bits;
    Type *narrow = packing.left->getType()->getWithNewBitWidth(bits);
    Value *left = builder.CreateTrunc(packing.left, narrow);
    Value *right = builder.CreateTrunc(packing.right, narrow);

    BasicBlock *body = builder.GetInsertBlock();
    auto *totalsType = FixedVectorType::get(builder.getInt32Ty(), instructions.lanes / 2);
    PHINode *totals = PHINode::Create(totalsType, 2, "totals", body->begin());
    Value *next = totals;
    for (unsigned first = 0; first < lanes; first += registerLanes) {
        SmallVector<int> part;
        for (const unsigned lane : seq(registerLanes))
            part.push_back(std::min(first + lane, lanes));
        const auto slice = [&](Value *vector) {
            return builder.CreateShuffleVector(vector, Constant::getNullValue(narrow), part);
        };
        Value *sums = builder.CreateIntrinsic(packing.isDifferenceOfBytes ? instructions.sumOfDifferences
                                                                          : instructions.multiplyAdd,
                                              {slice(left), slice(right)});
        next = builder.CreateAdd(next, builder.CreateBitCast(sums, totalsType));
    }
    totals->addIncoming(Constant::getNullValue(totalsType), preheader);
    totals->addIncoming(next, body);
    return next;
}

void allowLanesToWrap(PHINode &sum) {
    const Carriers carriers = *carriersOf(sum);
    for (Value *carrier : carriers)
        cast<Instruction>(carrier)->dropPoisonGeneratingFlags();
}

Value *addToSum(IRBuilderBase &builder, Value *value, Value *totals) {
    Value *inOneLane = builder.CreateInsertElement(Constant::getNullValue(value->getType()),
                                                   builder.CreateAddReduce(totals), std::uint64_t{0});
    return builder.CreateAdd(value, inOneLane);
}

} // namespace weft
