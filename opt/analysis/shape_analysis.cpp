#include "opt/analysis/shape_analysis.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kMaxDepth = 100;
constexpr unsigned kMaxTerms = 12;
constexpr unsigned kMaxFactors = 3;

unsigned bitsOf(const Value *value) {
    return value->getType()->isPtrOrPtrVectorTy() ? 64 : value->getType()->getScalarSizeInBits();
}

bool isSmall(const LikelyShape &likely) {
    return likely.shape.terms().size() <= kMaxTerms && likely.conditions.size() <= kMaxTerms &&
           all_of(likely.shape.terms(), [](const LaneShape::Term &term) { return term.product.size() <= kMaxFactors; });
}

/// Higher for a shape that says more.
unsigned rankOf(const LikelyShape &likely) {
    return !likely.shape.isKnown() ? 0 : likely.conditions.empty() ? 2 : 1;
}

bool cannotWrap(const BinaryOperator &operation, Reading reading) {
    if (const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&operation))
        return disjoint->isDisjoint();
    return reading == Reading::Wrapping ||
           (reading == Reading::Signed ? operation.hasNoSignedWrap() : operation.hasNoUnsignedWrap());
}

} // namespace

LikelyShape ShapeAnalysis::of(Value *value, Reading reading) {
    if (bitsOf(value) >= 64)
        reading = Reading::Wrapping;
    const Key key{value, to_underlying(reading)};
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    const SaveAndRestore deeper(depth, depth + 1);
    LikelyShape likely = compute(value, reading);
    if (reading == Reading::Wrapping && bitsOf(value) < 64)
        likely.shape = likely.shape.truncated(bitsOf(value));
    remember(key, likely);
    return likely;
}

ConstantRange ShapeAnalysis::rangeOf(Symbol symbol) {
    Value *value = symbols.valueOf(symbol);
    if (!value->getType()->isIntOrIntVectorTy())
        return ConstantRange::getFull(64);
    const ConstantRange range = ranges.of(value);
    return symbols.readingOf(symbol) == Reading::Unsigned ? range.zextOrTrunc(64) : range.sextOrTrunc(64);
}

void ShapeAnalysis::remember(Key key, const LikelyShape &shape) {
    known[key] = shape;
    history.push_back(key);
}

LikelyShape ShapeAnalysis::compute(Value *value, Reading reading) {
    const bool isVector = value->getType()->isVectorTy();
    if (depth < kMaxDepth) {
        Result result = takeApart(value, reading);
        if (!result && reading != Reading::Wrapping && isVector)
            result = unwrap(value, reading);
        if (result && isSmall(*result))
            return *result;
    }
    if (reading == Reading::Unsigned && ranges.of(value).isAllNonNegative())
        reading = Reading::Signed;
    return {symbols.ofValue(value, reading, isVector && (depth >= kMaxDepth || !isUniform(value, 4)))};
}

ShapeAnalysis::Result ShapeAnalysis::takeApart(Value *value, Reading reading) {
    const bool isVector = value->getType()->isVectorTy();
    if (Value *scalar = isVector ? getSplatValue(value) : nullptr)
        return of(scalar, reading);
    // InstCombine moves the product of a splat and a constant before the broadcast.
    Value *scalar = nullptr;
    const APInt *factor = nullptr;
    if (reading == Reading::Wrapping && bitsOf(value) <= 64 &&
        match(value, m_Shuffle(m_Mul(m_InsertElt(m_Poison(), m_Value(scalar), m_Zero()), m_APIntAllowPoison(factor)),
                               m_Poison(), m_ZeroMask()))) {
        LikelyShape likely = of(scalar, reading);
        likely.shape = likely.shape * factor->getSExtValue();
        return likely;
    }
    if (auto *address = dyn_cast<GEPOperator>(value))
        return ofAddress(*address);
    if (auto *constant = dyn_cast<Constant>(value))
        return ofConstant(*constant, reading);
    if (auto *operation = dyn_cast<BinaryOperator>(value))
        return ofArithmetic(*operation, reading);
    if (auto *conversion = dyn_cast<CastInst>(value))
        return ofCast(*conversion, reading);
    if (!isVector)
        return std::nullopt;
    // A lane that is poison and on has overflowed, which the language leaves undefined.
    if (auto *freeze = dyn_cast<FreezeInst>(value))
        return of(freeze->getOperand(0), reading);
    if (auto *phi = dyn_cast<PHINode>(value))
        return ofPhi(*phi, reading);
    if (auto *select = dyn_cast<SelectInst>(value); select && !select->getCondition()->getType()->isVectorTy())
        return ofUniformSelect(*select, reading);

    if (!speculates || bitsOf(value) > 64)
        return std::nullopt;
    if (isa<SelectInst>(value) || asBuiltinCall(value, Builtin::Blend))
        return ofEdgeSelect(*cast<Instruction>(value), reading);
    if (auto *call = dyn_cast<MinMaxIntrinsic>(value))
        return ofMinMax(*call, reading);
    if (match(value, m_Intrinsic<Intrinsic::abs>()))
        return ofAbs(*cast<CallInst>(value), reading);
    return std::nullopt;
}

ShapeAnalysis::Result ShapeAnalysis::ofConstant(Constant &constant, Reading reading) {
    auto *vector = dyn_cast<FixedVectorType>(constant.getType());
    SmallVector<std::int64_t, 16> lanes;
    for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
        auto *element = dyn_cast_or_null<ConstantInt>(vector ? constant.getAggregateElement(lane) : &constant);
        if (!element || element->getBitWidth() > 64)
            return std::nullopt;
        lanes.push_back(reading == Reading::Unsigned ? element->getZExtValue() : element->getSExtValue());
    }
    return LikelyShape{LaneConstants(lanes)};
}

ShapeAnalysis::Result ShapeAnalysis::ofArithmetic(BinaryOperator &operation, Reading reading) {
    const Instruction::BinaryOps opcode = operation.getOpcode();
    const bool isVector = operation.getType()->isVectorTy();
    if (opcode == Instruction::Xor && match(operation.getOperand(1), m_AllOnes()) && reading != Reading::Unsigned) {
        LikelyShape likely = of(operation.getOperand(0), reading);
        likely.shape = LaneShape(-1) - likely.shape;
        return likely;
    }
    if (opcode == Instruction::And || opcode == Instruction::Xor)
        return isVector ? ofBitwise(operation, reading) : std::nullopt;
    if (opcode == Instruction::AShr || opcode == Instruction::LShr)
        return isVector ? ofShiftRight(operation, reading) : ofPointerTag(operation);
    if (operation.isIntDivRem())
        return isVector ? ofDivision(operation, reading) : std::nullopt;

    if (!cannotWrap(operation, reading)) {
        reading = reading == Reading::Signed ? Reading::Unsigned : Reading::Signed;
        if (!cannotWrap(operation, reading) || !ranges.of(&operation).isAllNonNegative())
            return std::nullopt;
    }
    LikelyShape left = of(operation.getOperand(0), reading);
    const LikelyShape right = of(operation.getOperand(1), opcode == Instruction::Shl ? Reading::Unsigned : reading);
    // A scalar product or difference is left whole: taking it apart would only compute it a second way.
    if (!isVector && (opcode == Instruction::Mul || opcode == Instruction::Sub) && !left.shape.terms().empty() &&
        !right.shape.terms().empty())
        return std::nullopt;
    append_range(left.conditions, right.conditions);
    if (opcode == Instruction::Shl) {
        if (!right.shape.isUniform())
            return std::nullopt;
        const bool isConstant = right.shape.terms().empty();
        const std::int64_t factor = std::uint64_t{1} << (right.shape.offsets()[0] & 63);
        left.shape = left.shape * (isConstant ? factor : symbols.combined(Instruction::Shl, 1, right.shape));
    } else if (opcode == Instruction::Mul) {
        left.shape = left.shape * right.shape;
    } else {
        left.shape = opcode == Instruction::Sub ? left.shape - right.shape : left.shape + right.shape;
    }
    return left;
}

ShapeAnalysis::Result ShapeAnalysis::ofCast(CastInst &cast, Reading reading) {
    Value *source = cast.getOperand(0);
    if (isa<ZExtInst>(cast) && cast.hasNonNeg()) {
        LikelyShape asSigned = of(source, Reading::Signed);
        if (rankOf(asSigned) == 2)
            return asSigned;
        const LikelyShape asUnsigned = of(source, Reading::Unsigned);
        return rankOf(asUnsigned) > rankOf(asSigned) ? asUnsigned : asSigned;
    }
    if (isa<ZExtInst>(cast))
        return of(source, Reading::Unsigned);
    if (isa<SExtInst>(cast) && reading != Reading::Unsigned)
        return of(source, Reading::Signed);
    if (isa<TruncInst>(cast) && bitsOf(source) <= 64 &&
        (reading == Reading::Wrapping ||
         (reading == Reading::Signed ? cast.hasNoSignedWrap() : cast.hasNoUnsignedWrap())))
        return of(source, reading);
    return std::nullopt;
}

ShapeAnalysis::Result ShapeAnalysis::ofAddress(GEPOperator &address) {
    SmallMapVector<Value *, APInt, 4> indices;
    APInt constant(64, 0);
    const DataLayout &layout = dominators.getRoot()->getDataLayout();
    if (address.getNumIndices() == 1)
        indices.try_emplace(address.getOperand(1), 64, layout.getTypeAllocSize(address.getSourceElementType()));
    else if (!address.collectOffset(layout, 64, indices, constant))
        return std::nullopt;

    LikelyShape sum = of(address.getPointerOperand());
    sum.shape = sum.shape + constant.getSExtValue();
    for (const auto &[index, scale] : indices) {
        const LikelyShape part = of(index);
        sum.shape = sum.shape + part.shape * scale.getSExtValue();
        append_range(sum.conditions, part.conditions);
    }
    return sum;
}

/// Guesses that the lanes keep the spread with which they first arrive, then checks every edge.
ShapeAnalysis::Result ShapeAnalysis::ofPhi(PHINode &phi, Reading reading) {
    const Key key{&phi, to_underlying(reading)};
    if (shapelessPhis.contains(key) ||
        !all_of(phi.blocks(), [&](BasicBlock *from) { return dominators.isReachableFromEntry(from); }))
        return std::nullopt;
    if (phi.getNumIncomingValues() == 1)
        return of(phi.getIncomingValue(0), reading);
    BasicBlock *entry =
        *find_if(phi.blocks(), [&](BasicBlock *from) { return !dominators.dominates(phi.getParent(), from); });
    const LaneShape first = of(phi.getIncomingValueForBlock(entry), reading).shape;
    // The phi of an enclosing loop may have led back here.
    if (const auto found = known.find(key); found != known.end())
        return found->second;

    const LaneShape spread = first.spread();
    if (!symbols.isAvailableAt(spread, &phi))
        return std::nullopt;
    const std::size_t trusted = history.size();
    const Symbol base = symbols.ofChoice(&phi, symbols.pointerOf(first).has_value());
    LikelyShape guess{spread + base};
    remember(key, guess);

    SmallVector<LaneShape, 2> bases;
    for (Value *incoming : phi.incoming_values()) {
        const LikelyShape likely = of(incoming, reading);
        if (!likely.conditions.empty() || !first.join(likely.shape)) {
            while (history.size() > trusted)
                known.erase(history.pop_back_val());
            shapelessPhis.insert(key);
            return std::nullopt;
        }
        bases.push_back(likely.shape - spread);
    }
    symbols.setChoices(base, std::move(bases));
    return guess;
}

ShapeAnalysis::Result ShapeAnalysis::ofUniformSelect(SelectInst &select, Reading reading) {
    const LikelyShape whenTrue = of(select.getTrueValue(), reading);
    const LikelyShape whenFalse = of(select.getFalseValue(), reading);
    const std::optional<LaneShape> spread = whenTrue.shape.join(whenFalse.shape);
    if (!spread || !whenTrue.conditions.empty() || !whenFalse.conditions.empty())
        return std::nullopt;
    const Symbol base = symbols.ofChoice(&select, symbols.pointerOf(whenTrue.shape).has_value());
    symbols.setChoices(base, {whenTrue.shape - *spread, whenFalse.shape - *spread});
    return LikelyShape{*spread + base};
}

/// Extends a value whose arithmetic may wrap: its base is extended alone, and the lanes must not wrap from there.
ShapeAnalysis::Result ShapeAnalysis::unwrap(Value *value, Reading reading) {
    LikelyShape likely = of(value, Reading::Wrapping);
    const unsigned bits = bitsOf(value);
    // A small constant stays in the offsets, so that neighbouring elements share a base.
    const std::int64_t first = likely.shape.offsets()[0];
    const std::int64_t moved = isIntN(std::max(bits, 4U) - 3, first) || likely.shape.terms().empty() ? 0 : first;
    const LaneShape base = likely.shape.withoutOffsets() + moved;
    const LaneConstants offsets = (likely.shape - base).truncated(bits).offsets();
    if (!likely.shape.hasUniformBase() || bits > 32)
        return std::nullopt;
    if (base.terms().empty()) {
        const std::int64_t kept = reading == Reading::Signed ? -1 : maxUIntN(bits);
        likely.shape = offsets.map([&](std::int64_t offset) { return offset & kept; });
        return likely;
    }

    // Lanes within one aligned block cannot wrap.
    const std::int64_t block = std::int64_t{1} << std::min(symbols.trailingZeros(base), bits - 1);
    const std::int64_t start = ((offsets.min() + moved) & -block) - moved;
    if (offsets.max() < start + block) {
        likely.shape = symbols.extended(base + start, bits, reading) + offsets - start;
        return likely;
    }
    if (!speculates || offsets.max() - offsets.min() > maxIntN(bits))
        return std::nullopt;
    const LaneShape wide = symbols.extended(base, bits, reading);
    const std::int64_t lowest = reading == Reading::Signed ? minIntN(bits) : 0;
    const std::int64_t highest = lowest + maxUIntN(bits);
    likely.conditions.push_back({bits == 32 ? Condition::Kind::NoOverflow : Condition::Kind::NoWrap, wide,
                                 offsets.min() < 0 ? lowest - offsets.min() : INT64_MIN,
                                 offsets.max() > 0 ? highest - offsets.max() : INT64_MAX});
    likely.shape = wide + offsets;
    return likely;
}

/// Whether `value` works lane by lane on operands that are the same in all lanes.
bool ShapeAnalysis::isUniform(Value *value, unsigned levels) {
    auto *instruction = dyn_cast<Instruction>(value);
    return instruction && !isa<PHINode, FreezeInst>(value) && isLaneWise(*instruction) && levels > 0 &&
           all_of(instruction->operands(), [&](Value *operand) {
               if (!operand->getType()->isVectorTy() || getSplatValue(operand))
                   return true;
               if (operand->getType()->isFPOrFPVectorTy() || bitsOf(operand) == 1 || bitsOf(operand) > 64)
                   return isUniform(operand, levels - 1);
               const LikelyShape likely = of(operand, Reading::Wrapping);
               return likely.shape.isUniform() && likely.conditions.empty();
           });
}

} // namespace weft::analysis
