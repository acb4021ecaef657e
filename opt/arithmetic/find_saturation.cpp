// Finds unsigned saturating arithmetic on 8- and 16-bit values that the program wrote in 32 bits.
//
//   min(a + b, 255)        zext uadd.sat(a, b)
//   max(a - b, 0)          zext usub.sat(a, b)
//
// InstCombine finds the signed forms.
#include "opt/arithmetic/passes.h"
#include "opt/memory/ranges.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

Value *asSaturating(MinMaxIntrinsic &extreme, Ranges &ranges) {
    Value *left = nullptr;
    Value *right = nullptr;
    const APInt *limit = nullptr;
    const auto sum = m_Add(m_Value(left), m_Value(right));
    const bool isSum = ICmpInst::isLT(extreme.getPredicate()) && match(extreme.getRHS(), m_APInt(limit)) &&
                       match(extreme.getLHS(), m_CombineOr(sum, m_SMax(sum, m_Zero())));
    if (!isSum && !match(&extreme, m_SMax(m_Sub(m_Value(left), m_Value(right)), m_Zero())))
        return nullptr;
    for (const unsigned bits : {8U, 16U}) {
        if (!ranges.fitsUnsigned(left, bits) || !ranges.fitsUnsigned(right, bits) || (isSum && !limit->isMask(bits)))
            continue;
        IRBuilder<> builder(&extreme);
        Type *narrow = extreme.getType()->getWithNewBitWidth(bits);
        left = builder.CreateTrunc(left, narrow);
        right = builder.CreateTrunc(right, narrow);
        return builder.CreateZExt(
            builder.CreateBinaryIntrinsic(isSum ? Intrinsic::uadd_sat : Intrinsic::usub_sat, left, right),
            extreme.getType());
    }
    return nullptr;
}

} // namespace

bool findSaturation(Function &function, FunctionAnalysisManager &, const PassContext &) {
    Ranges ranges;
    SmallVector<Instruction *> replaced;
    for (Instruction &instruction : instructions(function)) {
        auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
        if (!extreme || !extreme->getType()->isVectorTy() || !extreme->getType()->isIntOrIntVectorTy(32))
            continue;
        if (Value *saturating = asSaturating(*extreme, ranges)) {
            extreme->replaceAllUsesWith(saturating);
            replaced.push_back(extreme);
        }
    }
    for (Instruction *extreme : replaced)
        extreme->eraseFromParent();
    return !replaced.empty();
}

} // namespace weft
