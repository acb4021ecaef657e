#include "opt/analysis/ranges.h"

#include "builtins/calls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace weft::analysis {

using namespace llvm;

namespace {

constexpr unsigned kMaxDepth = 24;

} // namespace

ConstantRange Ranges::of(Value *value, unsigned depth) {
    if (auto *constant = dyn_cast<Constant>(value))
        return constant->toConstantRange();
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth > kMaxDepth)
        return ConstantRange::getFull(value->getType()->getScalarSizeInBits());
    if (const auto found = known.find(value); found != known.end())
        return found->second;
    ConstantRange range = compute(*instruction, depth + 1);
    known.try_emplace(value, range);
    return range;
}

ConstantRange Ranges::compute(Instruction &instruction, unsigned depth) {
    const unsigned bits = instruction.getType()->getScalarSizeInBits();
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index), depth); };

    if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
        if (auto *overflowing = dyn_cast<OverflowingBinaryOperator>(binary))
            return operand(0).overflowingBinaryOp(binary->getOpcode(), operand(1), overflowing->getNoWrapKind());
        return operand(0).binaryOp(binary->getOpcode(), operand(1));
    }
    if (isa<ZExtInst>(instruction) && instruction.hasNonNeg())
        return operand(0).signExtend(bits).intersectWith(operand(0).zeroExtend(bits));
    if (isa<ZExtInst, SExtInst, TruncInst>(instruction))
        return operand(0).castOp(cast<CastInst>(instruction).getOpcode(), bits);
    if (isa<SelectInst>(instruction) || asBuiltinCall(&instruction, Builtin::Blend))
        return operand(1).unionWith(operand(2));
    if (auto *intrinsic = dyn_cast<MinMaxIntrinsic>(&instruction))
        return ConstantRange::intrinsic(intrinsic->getIntrinsicID(), {operand(0), operand(1)});
    if (PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::abs>()))
        return operand(0).abs();
    if (Value *scalar = instruction.getType()->isVectorTy() ? getSplatValue(&instruction) : nullptr)
        return of(scalar, depth);
    return ConstantRange::fromKnownBits(computeKnownBits(&instruction, instruction.getDataLayout()), false);
}

} // namespace weft::analysis
