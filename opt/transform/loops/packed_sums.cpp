// Finds the sums of narrow terms of which only the total over all lanes is used.
#include "opt/analysis/registry.h"
#include "opt/transform/loops/interleave.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

using namespace llvm::PatternMatch;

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

std::optional<PackedSum> packingOf(PHINode &sum, Value *terms, Ranges &ranges) {
    Value *left = nullptr;
    Value *right = nullptr;
    const auto areBytes = [&] { return ranges.fitsUnsigned(left, 8) && ranges.fitsUnsigned(right, 8); };
    if (match(terms, m_Intrinsic<Intrinsic::abs>(m_Sub(m_Value(left), m_Value(right)))) && areBytes())
        return PackedSum{&sum, left, right, true};
    if (ranges.fitsUnsigned(terms, 8))
        return PackedSum{&sum, terms, Constant::getNullValue(terms->getType()), true};
    if (match(terms, m_Mul(m_Value(left), m_Value(right))) && ranges.fitsSigned(left, 16) &&
        ranges.fitsSigned(right, 16))
        return PackedSum{&sum, left, right, false};
    if (ranges.fitsSigned(terms, 16))
        return PackedSum{&sum, terms, ConstantInt::get(terms->getType(), 1), false};
    return std::nullopt;
}

} // namespace

SmallVector<PackedSum, 1> findPackedSums(const Interleaving &plan, Ranges &ranges) {
    SmallVector<PackedSum, 1> sums;
    for (PHINode *phi : plan.carried) {
        Value *next = phi->getIncomingValueForBlock(plan.loop->getLoopLatch());
        const std::optional<Blend> blend = matchBlend(next);
        Value *added = blend && blend->off == phi && blend->on->hasOneUse() ? blend->on : next;
        Value *term = nullptr;
        if (!phi->getType()->isVectorTy() || !phi->getType()->isIntOrIntVectorTy(32) ||
            !phi->hasNUses(added == next ? 1 : 2) || !match(added, m_c_Add(m_Specific(phi), m_Value(term))) ||
            plan.serial.contains(term) || (added != next && plan.serial.contains(blend->mask)))
            return {};
        const std::optional<Carriers> carriers = carriersOf(*phi);
        if (!carriers || !all_of(*carriers, [&](Value *carrier) { return originOf(carrier, *carriers); }))
            return {};
        std::optional<PackedSum> sum = packingOf(*phi, term, ranges);
        if (!sum)
            return {};
        sum->mask = added == next ? nullptr : blend->mask;
        sums.push_back(*sum);
    }
    return sums;
}

void allowLanesToWrap(PHINode &sum) {
    const Carriers carriers = *carriersOf(sum);
    for (Value *carrier : carriers)
        cast<Instruction>(carrier)->dropPoisonGeneratingFlags();
}

} // namespace weft::transform::loops
