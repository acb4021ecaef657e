// Finds the carried values of a loop whose steps can be regrouped exactly.
//
// The choice of a minimum is one: the first smallest of a sequence is the first smallest among those of its parts.
#include "opt/transform/loops/interleave.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

Instruction *nextOf(const PHINode &phi, const Interleaving &plan) {
    return dyn_cast<Instruction>(phi.getIncomingValueForBlock(plan.loop->getLoopLatch()));
}

/// Zero unless `step` is an integer operation that is associative. A subtraction counts as an addition.
unsigned kindOf(const Instruction &step) {
    if (const auto *call = dyn_cast<MinMaxIntrinsic>(&step))
        return Instruction::OtherOpsEnd + call->getIntrinsicID();
    if (step.getOpcode() == Instruction::Sub)
        return Instruction::Add;
    return step.getType()->isIntOrIntVectorTy() && Instruction::isAssociative(step.getOpcode()) ? step.getOpcode() : 0;
}

Constant *identityOf(Intrinsic::ID minOrMax, Type *type) {
    return MinMaxIntrinsic::getSaturationPoint(getInverseMinMaxIntrinsic(minOrMax), type);
}

/// Steps of one kind, each with a term from outside the chain, and choices between such steps.
std::optional<Reduction> matchOperation(PHINode &phi, const Interleaving &plan) {
    SmallSetVector<Value *, 8> chain;
    chain.insert(nextOf(phi, plan));
    Instruction *operation = nullptr;
    for (std::size_t next = 0; next < chain.size(); ++next) {
        auto *step = dyn_cast_or_null<Instruction>(chain[next]);
        if (step == &phi)
            continue;
        if (!step || !plan.serial.contains(step) || isa<PHINode>(step))
            return std::nullopt;
        const auto isSerial = [&](unsigned index) { return plan.serial.contains(step->getOperand(index)); };
        if (isa<SelectInst>(step) && !isSerial(0)) {
            chain.insert(step->getOperand(1));
            chain.insert(step->getOperand(2));
            continue;
        }
        if (!kindOf(*step) || (operation && kindOf(*step) != kindOf(*operation)) || isSerial(0) == isSerial(1) ||
            (isSerial(1) && !step->isCommutative()))
            return std::nullopt;
        operation = step;
        chain.insert(step->getOperand(isSerial(1)));
    }
    const auto staysInChain = [&](Value *value) {
        return all_of(value->users(), [&](User *user) {
            return chain.contains(user) || !plan.loop->contains(cast<Instruction>(user));
        });
    };
    if (!operation || !all_of(chain, staysInChain))
        return std::nullopt;
    const unsigned kind = kindOf(*operation);
    return Reduction{&phi,
                     isa<MinMaxIntrinsic>(operation) ? identityOf(kind - Instruction::OtherOpsEnd, phi.getType())
                                                     : ConstantExpr::getBinOpIdentity(kind, phi.getType()),
                     operation};
}

/// The term of `select(test, term, phi)`, and the value that the test has when the term is taken.
std::optional<std::pair<Value *, bool>> termOf(PHINode &phi, const Value *test, const Interleaving &plan) {
    auto *select = dyn_cast_or_null<SelectInst>(nextOf(phi, plan));
    if (!select || select->getCondition() != test)
        return std::nullopt;
    const bool isTakenIf = select->getFalseValue() == &phi;
    Value *term = select->getOperand(isTakenIf ? 1 : 2);
    if (select->getOperand(isTakenIf ? 2 : 1) != &phi || plan.serial.contains(term))
        return std::nullopt;
    return std::pair(term, isTakenIf);
}

std::optional<Reduction> matchChoice(PHINode &phi, const Interleaving &plan) {
    const auto found = find_if(phi.users(), IsaPred<CmpInst>);
    if (found == phi.user_end() || !phi.hasNUses(2) || phi.getType()->isPtrOrPtrVectorTy())
        return std::nullopt;
    auto *test = cast<CmpInst>(*found);
    const bool isFirst = test->getOperand(0) == &phi;
    Reduction choice{.phi = &phi,
                     .term = test->getOperand(isFirst),
                     .predicate = isFirst ? test->getSwappedPredicate() : test->getPredicate()};
    bool isTakenIf = true;
    if (auto *call = dyn_cast_or_null<MinMaxIntrinsic>(nextOf(phi, plan))) {
        isTakenIf = choice.predicate == call->getPredicate();
        if (!is_contained(call->args(), choice.term) || !is_contained(call->args(), &phi) ||
            (!isTakenIf && CmpInst::getInversePredicate(choice.predicate) != call->getPredicate()))
            return std::nullopt;
    } else if (const auto term = termOf(phi, test, plan); term && term->first == choice.term) {
        isTakenIf = term->second;
    } else {
        return std::nullopt;
    }
    if (!isTakenIf)
        choice.predicate = CmpInst::getInversePredicate(choice.predicate);
    for (PHINode *other : plan.carried)
        if (const auto term = termOf(*other, test, plan);
            other != &phi && term && term->second == isTakenIf && other->hasOneUse())
            choice.companions.push_back(other);

    const unsigned choices = choice.companions.size() + isa<SelectInst>(nextOf(phi, plan));
    const bool isStrict = CmpInst::isStrictPredicate(choice.predicate);
    if (plan.serial.contains(choice.term) || !test->hasNUses(choices) ||
        (!isStrict && !CmpInst::isNonStrictPredicate(choice.predicate)) ||
        (!choice.companions.empty() && (!isStrict || CmpInst::isUnordered(choice.predicate))))
        return std::nullopt;
    using enum CmpInst::Predicate;
    const bool takesLess =
        is_contained({FCMP_OLT, FCMP_ULT, ICMP_SLT, ICMP_ULT}, CmpInst::getStrictPredicate(choice.predicate));
    const Intrinsic::ID kind = CmpInst::isSigned(choice.predicate) ? (takesLess ? Intrinsic::smin : Intrinsic::smax)
                                                                   : (takesLess ? Intrinsic::umin : Intrinsic::umax);
    choice.identity =
        isa<FCmpInst>(test) ? ConstantFP::getInfinity(phi.getType(), !takesLess) : identityOf(kind, phi.getType());
    // Under `ninf` the identity would be poison.
    return isa<FCmpInst>(test) && test->hasNoInfs() ? std::nullopt : std::optional(choice);
}

} // namespace

SmallVector<Reduction, 1> findReductions(const Interleaving &plan) {
    SmallVector<Reduction, 1> reductions;
    SmallPtrSet<const PHINode *, 4> covered;
    for (const auto match : {matchChoice, matchOperation}) {
        for (PHINode *phi : plan.carried) {
            std::optional<Reduction> found = covered.contains(phi) ? std::nullopt : match(*phi, plan);
            if (!found)
                continue;
            covered.insert(phi);
            covered.insert_range(found->companions);
            reductions.push_back(std::move(*found));
        }
    }
    // Only the value at the end of an iteration may be read, by the next one or after the loop.
    const auto isResult = [&](const Value *value) {
        return any_of(plan.carried, [&](const PHINode *phi) { return nextOf(*phi, plan) == value; });
    };
    const auto isPrivate = [&](const Value *value) {
        return all_of(value->users(), [&](const User *user) {
            return isResult(value) == (isa<PHINode>(user) || !plan.loop->contains(cast<Instruction>(user)));
        });
    };
    if (covered.size() != plan.carried.size() || !all_of(plan.serial, isPrivate))
        reductions.clear();
    return reductions;
}

} // namespace weft::transform::loops
