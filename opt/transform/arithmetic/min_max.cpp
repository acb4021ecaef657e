// Writes integer minima and maxima as LLVM's intrinsics, which is how the analyses of shapes and ranges know them.
//
//   x < b ? x : b        if (x >= n) x = n - 1;        smin(x, b)        smin(x, n - 1)
//
// InstCombine does the same, but only after those analyses have run.
#include "opt/ir/masks.h"
#include "opt/transform/arithmetic/passes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Whether `limit` is the last value that passes the test `value predicate bound`, or the bound itself.
bool isLimit(Value *limit, CmpInst::Predicate predicate, Value *bound) {
    Value *limitScalar = getSplatValue(limit);
    Value *boundScalar = getSplatValue(bound);
    if (limit == bound || (limitScalar && limitScalar == boundScalar))
        return true;
    if (predicate != ICmpInst::ICMP_SLT || !limitScalar || !boundScalar)
        return false;
    const APInt *constant = nullptr;
    if (match(boundScalar, m_APInt(constant)))
        return !constant->isMinSignedValue() && match(limitScalar, m_SpecificInt(*constant - 1));
    return match(limitScalar, m_NSWSub(m_Specific(boundScalar), m_One())) ||
           match(limitScalar, m_NSWAdd(m_Specific(boundScalar), m_AllOnes()));
}

Value *asMinMax(Instruction &instruction) {
    std::optional<Blend> blend = instruction.getType()->isIntOrIntVectorTy() ? matchBlend(&instruction) : std::nullopt;
    auto *test = blend ? dyn_cast<ICmpInst>(blend->mask) : nullptr;
    if (!test || test->isEquality())
        return nullptr;
    for (const unsigned side : {0, 1}) {
        Value *value = test->getOperand(side);
        CmpInst::Predicate keeps = side == 0 ? test->getPredicate() : test->getSwappedPredicate();
        if (value != blend->on)
            keeps = ICmpInst::getInversePredicate(keeps);
        Value *limit = value == blend->on ? blend->off : blend->on;
        if ((value != blend->on && value != blend->off) || !isLimit(limit, keeps, test->getOperand(1 - side)))
            continue;
        const bool isMin = ICmpInst::isLT(keeps) || ICmpInst::isLE(keeps);
        const Intrinsic::ID id = test->isSigned() ? (isMin ? Intrinsic::smin : Intrinsic::smax)
                                                  : (isMin ? Intrinsic::umin : Intrinsic::umax);
        if (getSplatValue(value))
            std::swap(value, limit);
        return IRBuilder<>(&instruction).CreateBinaryIntrinsic(id, value, limit);
    }
    return nullptr;
}

} // namespace

bool findMinMax(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (Value *minMax = asMinMax(instruction)) {
            instruction.replaceAllUsesWith(minMax);
            instruction.eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::transform::arithmetic
