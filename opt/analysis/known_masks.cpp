// The facts of one mask, from its definition and from the tests that dominate it.
#include "opt/analysis/known_masks.h"

#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Limits that keep each question to constant time.
constexpr unsigned kValuesPerQuestion = 16;
constexpr unsigned kTestsPerMask = 16;
constexpr unsigned kLearningDepth = 4;

MaskFacts constantFacts(const Constant &mask) {
    const unsigned width = lanesOf(&mask);
    std::uint64_t bits = 0;
    for (unsigned lane = 0; lane < width; ++lane) {
        const auto *element = dyn_cast_or_null<ConstantInt>(mask.getAggregateElement(lane));
        if (!element)
            return MaskFacts::unknown(width);
        bits |= element->getZExtValue() << lane;
    }
    return MaskFacts::constant(width, bits);
}

/// The mask that has more lanes on than some unsigned number, given the outcome of `condition`; or null.
Value *maskWithMoreLanes(Value *condition, bool holds) {
    CmpPredicate predicate;
    Value *bits = nullptr;
    const auto count = m_Intrinsic<Intrinsic::ctpop>(m_Value(bits));
    if (!match(condition, m_c_ICmp(predicate, m_CombineOr(m_ZExtOrSelf(count), m_Trunc(count)), m_Value())))
        return nullptr;
    return predicate == (holds ? ICmpInst::ICMP_UGT : ICmpInst::ICMP_ULE) ? matchMaskBits(bits) : nullptr;
}

} // namespace

MaskFacts MaskFacts::unknown(unsigned width) {
    MaskFacts facts;
    facts.all = maskTrailingOnes<std::uint64_t>(width);
    return facts;
}

MaskFacts MaskFacts::constant(unsigned width, std::uint64_t bits) {
    MaskFacts facts = unknown(width);
    facts.on = bits & facts.all;
    facts.off = ~bits & facts.all;
    return facts;
}

MaskFacts MaskFacts::someOn(unsigned width) {
    MaskFacts facts = unknown(width);
    facts.hasOn = true;
    return facts;
}

MaskFacts MaskFacts::operator~() const {
    MaskFacts facts = *this;
    std::swap(facts.on, facts.off);
    std::swap(facts.hasOn, facts.hasOff);
    return facts;
}

MaskFacts MaskFacts::operator&(const MaskFacts &other) const {
    MaskFacts facts = *this;
    facts.on &= other.on;
    facts.off |= other.off;
    facts.hasOn = (allOn() && other.anyOn()) || (anyOn() && other.allOn());
    facts.hasOff |= other.hasOff;
    return facts;
}

MaskFacts MaskFacts::join(const MaskFacts &other) const {
    MaskFacts facts = *this;
    facts.on &= other.on;
    facts.off &= other.off;
    facts.hasOn = anyOn() && other.anyOn();
    facts.hasOff = anyOff() && other.anyOff();
    return facts;
}

MaskFacts MaskFacts::meet(const MaskFacts &other) const {
    MaskFacts facts = *this;
    facts.on |= other.on;
    facts.off |= other.off;
    facts.hasOn |= other.hasOn;
    facts.hasOff |= other.hasOff;
    return facts;
}

KnownMasks::KnownMasks(Function &function, const DominatorTree &dominators) : dominators(dominators) {
    for (BasicBlock &block : function) {
        const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
        if (!branch || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
            continue;
        learnCondition(branch->getCondition(), true, {&block, branch->getSuccessor(0)}, 0);
        learnCondition(branch->getCondition(), false, {&block, branch->getSuccessor(1)}, 0);
    }
}

void KnownMasks::learnCondition(Value *condition, bool holds, BasicBlockEdge edge, unsigned depth) {
    if (const std::optional<MaskTest> test = matchMaskTest(condition)) {
        // Either every lane is as the test says, or some lane is the opposite.
        const bool everyLane = holds != test->negated;
        learnLanes(Lanes(test->mask, test->lanes != everyLane), everyLane, edge, 0);
        return;
    }
    if (Value *counted = maskWithMoreLanes(condition, holds))
        learnLanes(Lanes(counted, false), /*allOn=*/false, edge, 0);
    if (depth == kLearningDepth)
        return;
    Value *left = nullptr;
    Value *right = nullptr;
    if (match(condition, m_Not(m_Value(left)))) {
        learnCondition(left, !holds, edge, depth + 1);
    } else if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                     : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
        learnCondition(left, holds, edge, depth + 1);
        learnCondition(right, holds, edge, depth + 1);
    }
}

void KnownMasks::learnLanes(Lanes lanes, bool allOn, BasicBlockEdge edge, unsigned depth) {
    if (isa<Constant>(lanes.mask) || depth == kLearningDepth)
        return;
    const unsigned width = lanesOf(lanes.mask);
    const MaskFacts facts = allOn ? MaskFacts::constant(width, ~std::uint64_t(0)) : MaskFacts::someOn(width);
    if (auto &known = tested[lanes.mask]; known.size() < kTestsPerMask)
        known.push_back({edge, lanes.inverted ? ~facts : facts});

    Value *operand = nullptr;
    if (match(lanes.mask, m_Not(m_Value(operand)))) {
        learnLanes(Lanes(operand, !lanes.inverted), allOn, edge, depth + 1);
    } else if (const auto parts = splitIntersection(lanes)) {
        learnLanes(parts->first, allOn, edge, depth + 1);
        learnLanes(parts->second, allOn, edge, depth + 1);
    }
}

MaskFacts KnownMasks::factsOf(Value *mask, const Instruction &where) const {
    unsigned budget = kValuesPerQuestion;
    return factsAt(mask, {where.getParent(), nullptr}, budget);
}

MaskFacts KnownMasks::factsOf(const Use &use) const {
    const auto *phi = dyn_cast<PHINode>(use.getUser());
    if (!phi)
        return factsOf(use.get(), *cast<Instruction>(use.getUser()));
    unsigned budget = kValuesPerQuestion;
    return factsAt(use.get(), {phi->getIncomingBlock(use), phi->getParent()}, budget);
}

MaskFacts KnownMasks::factsAt(Value *mask, Place place, unsigned &budget) const {
    if (const auto *constant = dyn_cast<Constant>(mask))
        return constantFacts(*constant);
    MaskFacts facts = MaskFacts::unknown(lanesOf(mask));
    if (const auto known = tested.find(mask); known != tested.end())
        for (const auto &[edge, learned] : known->second)
            if ((edge.getStart() == place.block && edge.getEnd() == place.next) ||
                dominators.dominates(edge, place.block))
                facts = facts.meet(learned);
    if (facts.isConstant() || budget == 0)
        return facts;
    --budget;
    return facts.meet(definitionFacts(mask, place, budget));
}

MaskFacts KnownMasks::definitionFacts(Value *mask, Place place, unsigned &budget) const {
    const auto facts = [&](Value *operand) { return factsAt(operand, place, budget); };
    const MaskFacts unknown = MaskFacts::unknown(lanesOf(mask));
    if (const Argument *argument = parameterBehind(mask); argument && isExecutionMask(*argument))
        return MaskFacts::someOn(lanesOf(mask));

    if (const Value *length = prefixLength(mask)) {
        const auto *constant = dyn_cast<ConstantInt>(length);
        const unsigned width = lanesOf(mask);
        return constant ? MaskFacts::constant(width, maskTrailingOnes<std::uint64_t>(constant->getLimitedValue(width)))
                        : MaskFacts::constant(width, 1).join(MaskFacts::constant(width, UINT64_MAX));
    }
    Value *left = nullptr;
    Value *right = nullptr;
    if (match(mask, m_Not(m_Value(left))))
        return ~facts(left);
    if (match(mask, m_LogicalAnd(m_Value(left), m_Value(right)))) {
        const MaskFacts first = facts(left);
        return first & facts(right);
    }
    if (match(mask, m_LogicalOr(m_Value(left), m_Value(right)))) {
        const MaskFacts first = facts(left);
        return first | facts(right);
    }
    if (const std::optional<Blend> blend = matchBlend(mask)) {
        const MaskFacts choice = facts(blend->mask);
        const MaskFacts on = facts(blend->on);
        return (choice & on) | (~choice & facts(blend->off));
    }
    if (match(mask, m_Select(m_Value(), m_Value(left), m_Value(right)))) {
        const MaskFacts first = facts(left);
        return first.join(facts(right));
    }
    auto *phi = dyn_cast<PHINode>(mask);
    if (!phi || phi->getNumIncomingValues() > kValuesPerQuestion)
        return unknown;
    std::optional<MaskFacts> joined;
    for (const Use &incoming : phi->incoming_values()) {
        if (incoming == phi)
            continue;
        const MaskFacts edge = factsAt(incoming, {phi->getIncomingBlock(incoming), phi->getParent()}, budget);
        joined = joined ? joined->join(edge) : edge;
    }
    return joined.value_or(unknown);
}

} // namespace weft::analysis
