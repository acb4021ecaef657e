// The part of the known-mask analysis that proves one mask a subset of another.
//
// It follows one lane. What the inner mask says of that lane becomes a list of premises, from which the outer mask must
// follow. A premise with alternatives, such as an `or` or a phi, is proved case by case, and a loop by induction.
#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kStepsPerQuestion = 96;
constexpr unsigned kMostPremises = 32;

Lanes withoutNots(Lanes lanes) {
    Value *operand = nullptr;
    while (match(lanes.mask, m_Not(m_Value(operand))) && operand != lanes.mask)
        lanes = Lanes(operand, !lanes.inverted);
    return lanes;
}

bool isEveryLane(Lanes lanes) {
    const auto *constant = dyn_cast<Constant>(lanes.mask);
    return constant && (lanes.inverted ? constant->isNullValue() : constant->isAllOnesValue());
}

/// For two comparisons of one value with constants, such as the cases of a `switch`.
bool comparisonImplies(Lanes premise, Lanes goal) {
    Value *compared = nullptr;
    const auto valuesIn = [&](Lanes lanes) -> std::optional<ConstantRange> {
        CmpPredicate predicate;
        Value *value = nullptr;
        const APInt *constant = nullptr;
        if (!match(lanes.mask, m_ICmp(predicate, m_Value(value), m_APInt(constant))) || (compared && compared != value))
            return std::nullopt;
        compared = value;
        const ConstantRange range = ConstantRange::makeExactICmpRegion(predicate, *constant);
        return lanes.inverted ? range.inverse() : range;
    };
    const std::optional<ConstantRange> wanted = valuesIn(goal);
    const std::optional<ConstantRange> given = wanted ? valuesIn(premise) : std::nullopt;
    return given && wanted->contains(*given);
}

class Prover {
public:
    explicit Prover(const DominatorTree &dominators) : dominators(dominators) {}

    bool isSubset(Lanes inner, Lanes outer) {
        inner = withoutNots(inner);
        outer = withoutNots(outer);
        if (inner == outer || isEveryLane(~inner) || isEveryLane(outer) ||
            is_contained(hypotheses, std::pair(inner, outer)))
            return true;
        if (!step())
            return false;
        Premises premises;
        assume(inner, premises);
        return follows(outer, premises) ||
               any_of(premises, [&](Lanes premise) { return holdsInEachCase(premise, outer); }) ||
               phiIsSubset(~outer, ~inner);
    }

private:
    using Premises = SmallVector<Lanes, 16>;

    bool step() {
        if (budget == 0)
            return false;
        --budget;
        return true;
    }

    static void assume(Lanes lanes, Premises &premises) {
        size_t next = premises.size();
        premises.push_back(withoutNots(lanes));
        for (; next < premises.size() && premises.size() < kMostPremises; ++next)
            if (const auto parts = splitIntersection(premises[next]))
                premises.append({parts->first, parts->second});
    }

    bool follows(Lanes goal, Premises &premises) {
        if (isEveryLane(goal) || is_contained(premises, goal))
            return true;
        if (is_contained(premises, ~goal) || !step())
            return false;
        if (any_of(premises, [&](Lanes premise) { return comparisonImplies(premise, goal); }))
            return true;
        if (const auto parts = splitIntersection(goal))
            return follows(parts->second, premises) && follows(parts->first, premises);
        const auto excluded = splitIntersection(~goal);
        if (!excluded)
            return false;
        const Lanes first = ~excluded->first;
        const Lanes second = ~excluded->second;
        return follows(first, premises) || follows(second, premises) || followsUnless(first, second, premises);
    }

    /// Proves `(a & b) | goal` from `a`, by proving `goal` where `b` is off.
    bool followsUnless(Lanes alternative, Lanes goal, Premises &premises) {
        const auto parts = splitIntersection(alternative);
        if (!parts || !is_contained(premises, parts->first))
            return false;
        const size_t size = premises.size();
        assume(~parts->second, premises);
        const bool proved = follows(goal, premises);
        premises.truncate(size);
        return proved;
    }

    bool holdsInEachCase(Lanes premise, Lanes outer) {
        if (const auto excluded = splitIntersection(~premise))
            return isSubset(~excluded->first, outer) && isSubset(~excluded->second, outer);
        if (isa<SelectInst>(premise.mask) || matchBlend(premise.mask)) {
            const auto *choice = cast<Instruction>(premise.mask);
            return !splitIntersection(premise) && isSubset({choice->getOperand(1), premise.inverted}, outer) &&
                   isSubset({choice->getOperand(2), premise.inverted}, outer);
        }
        return phiIsSubset(premise, outer);
    }

    bool phiIsSubset(Lanes inner, Lanes outer) {
        const auto *phi = dyn_cast<PHINode>(inner.mask);
        if (!phi)
            return false;
        if (is_contained(hypotheses, std::pair(inner, outer)))
            return true;
        const auto *definition = dyn_cast<Instruction>(outer.mask);
        const bool sameBlock = definition && isa<PHINode>(definition) && definition->getParent() == phi->getParent();
        if (definition && !sameBlock && !dominators.properlyDominates(definition->getParent(), phi->getParent()))
            return false;
        hypotheses.emplace_back(inner, outer);
        const bool proved = all_of(phi->incoming_values(), [&](const Use &incoming) {
            Value *bound = outer.mask->DoPHITranslation(phi->getParent(), phi->getIncomingBlock(incoming));
            return step() && isSubset({incoming, inner.inverted}, {bound, outer.inverted});
        });
        hypotheses.pop_back();
        return proved;
    }

    const DominatorTree &dominators;
    SmallVector<std::pair<Lanes, Lanes>, 4> hypotheses;
    unsigned budget = kStepsPerQuestion;
};

} // namespace

std::optional<std::pair<Lanes, Lanes>> splitIntersection(Lanes lanes) {
    lanes = withoutNots(lanes);
    const auto both = [](Lanes first, Lanes second) { return std::pair(withoutNots(first), withoutNots(second)); };
    Value *left = nullptr;
    Value *right = nullptr;
    if (lanes.inverted ? match(lanes.mask, m_Or(m_Value(left), m_Value(right)))
                       : match(lanes.mask, m_And(m_Value(left), m_Value(right))))
        return both({left, lanes.inverted}, {right, lanes.inverted});
    const std::optional<Blend> blend = matchBlend(lanes.mask);
    if (!blend)
        return std::nullopt;
    const Lanes on(blend->on, lanes.inverted);
    const Lanes off(blend->off, lanes.inverted);
    if (isEveryLane(~off))
        return both(blend->mask, on);
    if (isEveryLane(~on))
        return both(~Lanes(blend->mask), off);
    return std::nullopt;
}

bool KnownMasks::isSubset(Lanes inner, Lanes outer) const {
    if (inner.mask->getType() != outer.mask->getType())
        return false;
    return Prover(dominators).isSubset(inner, outer);
}

} // namespace weft::analysis
