// Finds unsigned saturating arithmetic on 8- and 16-bit values that the program wrote in 32 bits.
//
//   min(a + b, 255)        zext uadd.sat(a, b)
//   max(a - b, 0)          zext usub.sat(a, b)
//
// InstCombine finds the signed forms.
#include "opt/analysis/ranges.h"
#include "opt/analysis/registry.h"
#include "opt/transform/arithmetic/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

Value *asSaturating(MinMaxIntrinsic &minMax, Ranges &ranges) {
    Value *left = nullptr;
    Value *right = nullptr;
    const APInt *limit = nullptr;
    const auto sum = m_Add(m_Value(left), m_Value(right));
    const bool isSum = ICmpInst::isLT(minMax.getPredicate()) && match(minMax.getRHS(), m_APInt(limit)) &&
                       match(minMax.getLHS(), m_CombineOr(sum, m_SMax(sum, m_Zero())));
    if (!isSum && !match(&minMax, m_SMax(m_Sub(m_Value(left), m_Value(right)), m_Zero())))
        return nullptr;
    for (const unsigned bits : {8U, 16U}) {
        if (!ranges.fitsUnsigned(left, bits) || !ranges.fitsUnsigned(right, bits) || (isSum && !limit->isMask(bits)))
            continue;
        IRBuilder<> builder(&minMax);
        Type *narrow = minMax.getType()->getWithNewBitWidth(bits);
        left = builder.CreateTrunc(left, narrow);
        right = builder.CreateTrunc(right, narrow);
        return builder.CreateZExt(
            builder.CreateBinaryIntrinsic(isSum ? Intrinsic::uadd_sat : Intrinsic::usub_sat, left, right),
            minMax.getType());
    }
    return nullptr;
}

} // namespace

bool findSaturation(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    Ranges &ranges = get<Ranges>(function, analyses);
    SmallVector<Instruction *> replaced;
    for (Instruction &instruction : instructions(function)) {
        auto *minMax = dyn_cast<MinMaxIntrinsic>(&instruction);
        if (!minMax || !minMax->getType()->isVectorTy() || !minMax->getType()->isIntOrIntVectorTy(32))
            continue;
        if (Value *saturating = asSaturating(*minMax, ranges)) {
            minMax->replaceAllUsesWith(saturating);
            replaced.push_back(minMax);
        }
    }
    for (Instruction *minMax : replaced)
        minMax->eraseFromParent();
    return !replaced.empty();
}

} // namespace weft::transform::arithmetic
