// The lane shapes of operations that are linear only over part of their range. Shifts and bit masks have a shape when
// the base is aligned. Clamps, edge tests and remainders have one on condition that the whole gang is in one piece.
#include "opt/analysis/shape_analysis.h"

#include "builtins/calls.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// A constant bound up to this is taken for the lower edge of a range, and any other bound for the upper edge.
constexpr std::int64_t kLowerEdge = 16;
/// A constant period must hold this many gangs, or too many of them would straddle its end.
constexpr std::int64_t kGangsInPeriod = 4;
/// 64-bit values of up to this size can be added and subtracted without overflow.
constexpr std::int64_t kFarFromOverflow = std::int64_t{1} << 60;

std::int64_t spanOf(const LaneShape &shape) {
    return shape.offsets().max() - shape.offsets().min();
}

/// Whether the lanes differ, and only by constants of a size that arithmetic on them cannot overflow.
bool hasSmallOffsets(const LaneShape &shape) {
    return shape.hasUniformBase() && !shape.isUniform() && isInt<34>(shape.offsets().min()) &&
           isInt<34>(shape.offsets().max());
}

bool isLongPeriod(const LaneShape &period, const LaneShape &position) {
    return period.isUniform() && (!period.terms().empty() || period.offsets()[0] >= kGangsInPeriod * spanOf(position));
}

bool isRemainder(const BinaryOperator &division) {
    return division.getOpcode() == Instruction::SRem || division.getOpcode() == Instruction::URem;
}

Condition atLeast(Condition::Kind kind, const LaneShape &shape, std::int64_t least) {
    return {kind, shape.withoutOffsets(), least - shape.offsets().min()};
}

struct QuotientAndRemainder {
    LaneShape quotient;
    LaneShape remainder;
};

/// Divides by `2^places`, rounding down. The base must be a multiple of that, or of a smaller power of two whose
/// multiples no two lanes lie on either side of.
std::optional<QuotientAndRemainder> splitBits(const LaneShape &shape, std::int64_t places, Symbols &symbols) {
    if (!hasSmallOffsets(shape) || places > 32)
        return std::nullopt;
    LaneShape base = shape.withoutOffsets();
    const std::int64_t low = (std::int64_t{1} << places) - 1;
    const std::int64_t zeros = symbols.trailingZeros(base);
    if (zeros >= places)
        return {{symbols.combined(Instruction::AShr, base, places) +
                     shape.offsets().map([&](std::int64_t offset) { return offset >> places; }),
                 shape.offsets().map([&](std::int64_t offset) { return offset & low; })}};
    if (shape.offsets().min() >> zeros != shape.offsets().max() >> zeros)
        return std::nullopt;
    base = base + (shape.offsets().min() & -(std::int64_t{1} << zeros));
    return {{symbols.combined(Instruction::AShr, base, places),
             symbols.combined(Instruction::And, base, low) + (shape - base)}};
}

} // namespace

/// A shape that equals `value` as a number. That of a 64-bit value agrees with it only modulo 2^64, unless it is
/// tested.
ShapeAnalysis::Result ShapeAnalysis::ofExact(Value *value, Reading reading) {
    const unsigned bits = value->getType()->getScalarSizeInBits();
    if (bits <= 32)
        return of(value, reading);
    if (bits != 64 || !speculates)
        return std::nullopt;
    LikelyShape likely = of(value, reading);
    const LaneConstants &offsets = likely.shape.offsets();
    if (!likely.shape.hasUniformBase() || !isInt<34>(offsets.min()) || !isInt<34>(offsets.max()))
        return std::nullopt;
    const std::int64_t lowest = reading == Reading::Unsigned ? -offsets.min() : -kFarFromOverflow;
    if (likely.shape.terms().empty())
        return lowest <= 0 ? Result(likely) : std::nullopt;
    likely.conditions.push_back({Condition::Kind::NoOverflow, likely.shape.withoutOffsets(), lowest, kFarFromOverflow});
    return likely;
}

ShapeAnalysis::Result ShapeAnalysis::ofShiftRight(BinaryOperator &shift, Reading reading) {
    const unsigned bits = shift.getType()->getScalarSizeInBits();
    const bool isSigned = shift.getOpcode() == Instruction::AShr;
    const APInt *amount = nullptr;
    if (!match(shift.getOperand(1), m_APInt(amount)) || amount->isZero() || amount->uge(bits) ||
        (isSigned && reading == Reading::Unsigned))
        return std::nullopt;
    Result operand = ofExact(shift.getOperand(0), isSigned ? Reading::Signed : Reading::Unsigned);
    const auto parts = operand ? splitBits(operand->shape, amount->getSExtValue(), symbols) : std::nullopt;
    return parts ? Result({parts->quotient, operand->conditions}) : std::nullopt;
}

/// The bits above an address hold the position of an `soa` pointer in its block, and most point to a block's start.
ShapeAnalysis::Result ShapeAnalysis::ofPointerTag(BinaryOperator &shift) {

    if (!speculates || !match(&shift, m_LShr(m_PtrToInt(m_Value()), m_SpecificInt(kSoaLaneShift))))
        return std::nullopt;
    const Symbol tag = symbols.ofValue(&shift, Reading::Signed, /*isVarying=*/false);
    return LikelyShape{0, {{Condition::Kind::NoOverflow, tag, 0, 0}}};
}

ShapeAnalysis::Result ShapeAnalysis::ofBitwise(BinaryOperator &operation, Reading reading) {
    const bool isAnd = operation.getOpcode() == Instruction::And;
    const APInt *constant = nullptr;
    if (match(operation.getOperand(1), m_APInt(constant)) && constant->isSignedIntN(32)) {
        // Either all the bits that stay or all those that change must lie below the base's lowest.
        const std::int64_t pattern = constant->getSExtValue();
        const bool dropsBase = isAnd && pattern >= 0;
        LikelyShape likely = of(operation.getOperand(0), dropsBase ? Reading::Wrapping : reading);
        const LaneShape base = likely.shape.withoutOffsets();
        const std::uint64_t lowBits = isAnd && !dropsBase ? ~pattern : pattern;
        if (likely.shape.hasUniformBase() && isUIntN(symbols.trailingZeros(base), lowBits)) {
            likely.shape = (dropsBase ? LaneShape() : base) + likely.shape.offsets().map([&](std::int64_t offset) {
                return isAnd ? offset & pattern : offset ^ pattern;
            });
            return likely;
        }
        const auto parts =
            isAnd && isMask_64(lowBits) ? splitBits(likely.shape, countr_one(lowBits), symbols) : std::nullopt;
        if (parts)
            return LikelyShape{dropsBase ? parts->remainder : likely.shape - parts->remainder, likely.conditions};
    }
    return isAnd && speculates ? ofPeriodicAnd(operation) : std::nullopt;
}

/// `position & (size - 1)`, the index of a ring whose size is a power of two.
ShapeAnalysis::Result ShapeAnalysis::ofPeriodicAnd(BinaryOperator &operation) {
    for (const unsigned side : {0, 1}) {
        LikelyShape position = of(operation.getOperand(side), Reading::Wrapping);
        if (!hasSmallOffsets(position.shape))
            continue;
        const Result pattern = ofExact(operation.getOperand(1 - side), Reading::Signed);
        if (!pattern)
            continue;
        const LikelyShape &last = *pattern;
        const bool isConstant = last.shape.terms().empty();
        if (!isLongPeriod(last.shape + 1, position.shape) || (isConstant && !isMask_64(last.shape.offsets()[0])))
            continue;
        const std::int64_t least = position.shape.offsets().min();
        const LaneShape start = symbols.combined(Instruction::And, position.shape.withoutOffsets() + least, last.shape);
        position.shape = start + position.shape.offsets() - least;
        append_range(position.conditions, last.conditions);
        position.conditions.push_back(atLeast(Condition::Kind::NoWrap, last.shape - position.shape, 0));
        if (!isConstant) {
            position.conditions.push_back(atLeast(Condition::Kind::NoWrap, last.shape, 0));
            position.conditions.push_back(
                {Condition::Kind::NoWrap, symbols.combined(Instruction::And, last.shape, last.shape + 1), 0, 0});
        }
        return position;
    }
    return std::nullopt;
}

/// Dividing what is not negative by a power of two is a shift, and its remainder a mask.
ShapeAnalysis::Result ShapeAnalysis::ofAlignedDivision(BinaryOperator &division, Reading operands) {
    const APInt *divisor = nullptr;
    if (!match(division.getOperand(1), m_Power2(divisor)) || divisor->isNegative() || divisor->isOne())
        return std::nullopt;
    Result dividend = ofExact(division.getOperand(0), operands);
    if (!dividend)
        return std::nullopt;
    LikelyShape likely = std::move(*dividend);
    const auto parts = splitBits(likely.shape, divisor->logBase2(), symbols);
    if (!parts)
        return std::nullopt;
    if (operands == Reading::Signed && !ranges.of(division.getOperand(0)).isAllNonNegative()) {
        if (!speculates)
            return std::nullopt;
        likely.conditions.push_back(atLeast(Condition::Kind::NoOverflow, likely.shape, 0));
    }
    likely.shape = isRemainder(division) ? parts->remainder : parts->quotient;
    return likely;
}

/// Within one period the quotient is uniform and the remainder keeps the dividend's spread.
ShapeAnalysis::Result ShapeAnalysis::ofDivision(BinaryOperator &division, Reading reading) {
    const Instruction::BinaryOps opcode = division.getOpcode();
    const Reading operands =
        opcode == Instruction::SDiv || opcode == Instruction::SRem ? Reading::Signed : Reading::Unsigned;
    if (Result aligned = ofAlignedDivision(division, operands))
        return aligned;
    if (!speculates || (reading == Reading::Signed && opcode == Instruction::UDiv))
        return std::nullopt;
    Result dividend = ofExact(division.getOperand(0), operands);
    const Result divisor = ofExact(division.getOperand(1), operands);
    if (!dividend || !divisor)
        return std::nullopt;
    LikelyShape likely = std::move(*dividend);
    const LikelyShape &period = *divisor;
    if (!hasSmallOffsets(likely.shape) || !isLongPeriod(period.shape, likely.shape))
        return std::nullopt;

    const LaneShape first = likely.shape.withoutOffsets() + likely.shape.offsets().min();
    const LaneShape remainder = symbols.combined(Instruction::URem, first, period.shape) + likely.shape - first;
    append_range(likely.conditions, period.conditions);
    likely.conditions.push_back(atLeast(Condition::Kind::NoWrap, first, 0));
    likely.conditions.push_back(atLeast(Condition::Kind::NoWrap, period.shape - remainder, 1));
    if (operands != reading && reading == Reading::Signed)
        likely.conditions.push_back(atLeast(
            Condition::Kind::NoWrap, LaneShape(maxIntN(division.getType()->getScalarSizeInBits())) - period.shape, 0));
    likely.shape = isRemainder(division) ? remainder : symbols.combined(Instruction::UDiv, first, period.shape);
    return likely;
}

/// Adds the conditions under which an ordering holds in every lane.
bool ShapeAnalysis::assume(CmpInst::Predicate predicate, Value *left, Value *right,
                           SmallVectorImpl<Condition> &conditions) {
    if (ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate))
        return assume(ICmpInst::getSwappedPredicate(predicate), right, left, conditions);
    if (left->getType()->isPtrOrPtrVectorTy())
        return false;
    const Reading reading = ICmpInst::isSigned(predicate) ? Reading::Signed : Reading::Unsigned;
    const Result greater = ofExact(left, reading);
    const Result lesser = ofExact(right, reading);
    if (!greater || !lesser)
        return false;
    const LaneShape margin = greater->shape - lesser->shape;
    if (!hasSmallOffsets(margin))
        return false;
    append_range(conditions, greater->conditions);
    append_range(conditions, lesser->conditions);
    conditions.push_back(atLeast(Condition::Kind::Interior, margin, ICmpInst::isGT(predicate) ? 1 : 0));
    return true;
}

ShapeAnalysis::Result ShapeAnalysis::ofMinMax(MinMaxIntrinsic &call, Reading reading) {
    Value *index = call.getLHS();
    Value *bound = call.getRHS();
    if (of(index, Reading::Wrapping).shape.isUniform())
        std::swap(index, bound);
    LikelyShape likely = of(index, reading);
    if (!assume(ICmpInst::getNonStrictPredicate(call.getPredicate()), index, bound, likely.conditions))
        return std::nullopt;
    return likely;
}

ShapeAnalysis::Result ShapeAnalysis::ofAbs(CallInst &call, Reading reading) {
    LikelyShape likely = of(call.getArgOperand(0), reading);
    if (!assume(ICmpInst::ICMP_SGE, call.getArgOperand(0), Constant::getNullValue(call.getType()), likely.conditions))
        return std::nullopt;
    return likely;
}

/// What a test of an index against its edges gives in all lanes of a gang that is away from them.
std::optional<bool> ShapeAnalysis::likelyOutcome(Value *test, SmallVectorImpl<Condition> &conditions, unsigned levels) {
    Value *left = nullptr;
    Value *right = nullptr;
    if (levels > 0 && match(test, m_Not(m_Value(left)))) {
        const std::optional<bool> outcome = likelyOutcome(left, conditions, levels - 1);
        return outcome ? std::optional(!*outcome) : std::nullopt;
    }
    if (levels > 0 && match(test, m_LogicalOp(m_Value(left), m_Value(right)))) {
        const bool decisive = match(test, m_LogicalOr());
        const std::optional<bool> first = likelyOutcome(left, conditions, levels - 1);
        return !first || *first == decisive ? first : likelyOutcome(right, conditions, levels - 1);
    }

    CmpPredicate matched;
    if (!match(test, m_ICmp(matched, m_Value(left), m_Value(right))))
        return std::nullopt;
    CmpInst::Predicate predicate = matched;
    if (of(left, Reading::Wrapping).shape.isUniform()) {
        std::swap(left, right);
        predicate = ICmpInst::getSwappedPredicate(predicate);
    }
    const APInt *constant = nullptr;
    const bool isAbove = match(right, m_APInt(constant)) && constant->sle(kLowerEdge);
    if (ICmpInst::isEquality(predicate)) {
        if (!assume(isAbove ? ICmpInst::ICMP_SGT : ICmpInst::ICMP_SLT, left, right, conditions))
            return std::nullopt;
        return predicate == ICmpInst::ICMP_NE;
    }
    const bool outcome = isAbove == (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate));
    if (!assume(outcome ? predicate : ICmpInst::getInversePredicate(predicate), left, right, conditions))
        return std::nullopt;
    return outcome;
}

ShapeAnalysis::Result ShapeAnalysis::ofEdgeSelect(Instruction &select, Reading reading) {
    SmallVector<Condition> conditions;
    const std::optional<bool> outcome = likelyOutcome(select.getOperand(0), conditions, 3);
    if (!outcome)
        return std::nullopt;
    LikelyShape likely = of(select.getOperand(*outcome ? 1 : 2), reading);
    append_range(likely.conditions, conditions);
    return likely;
}

} // namespace weft::analysis
