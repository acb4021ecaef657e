// divide-by-constants: multiplies where a small integer is converted and then divided by a constant.
//
//     (float)byte / 255   =>   fma(x, high, x * low), where high + low is 1 / 255 to twice a float's precision
//
// Every value that the integer can have is tried at compile time, and the quotient must keep all its bits.
#include "opt/analysis/ranges.h"
#include "opt/analysis/registry.h"
#include "opt/transform/arithmetic/passes.h"

#include <cmath>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::arithmetic {

using namespace llvm;

namespace {

using namespace llvm::PatternMatch;

WEFT_DIAGNOSTIC(DivisionByConstant, Remark,
                "division of a small integer by a constant became a product with the same bits");

/// A budget for compile time: the bits of the integer, with its sign.
constexpr unsigned kMostBits = 17;

/// With no `low` part, one product is enough.
struct Reciprocal {
    float high;
    float low;
};

std::optional<Reciprocal> findReciprocal(float divisor, std::int64_t least, std::int64_t greatest) {
    const float high = 1 / divisor;
    for (const float low : {0.0F, static_cast<float>(1.0 / divisor - high)}) {
        const auto isExact = [&](std::int64_t integer) {
            const auto x = static_cast<float>(integer);
            const float product = low == 0 ? x * high : std::fma(x, high, x * low);
            return bit_cast<std::uint32_t>(product) == bit_cast<std::uint32_t>(x / divisor);
        };
        // A denormal part would be slow, and would count as zero under the flush-to-zero modes.
        if (std::isnormal(high) && (low == 0 || std::isnormal(low)) && all_of(seq_inclusive(least, greatest), isExact))
            return Reciprocal{high, low};
    }
    return std::nullopt;
}

} // namespace

bool divideByConstants(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const bool canFuse = context.settings.fusedMultiplyAdd && context.target.capabilities().fusesFloats;
    std::map<std::tuple<float, std::int64_t, std::int64_t>, std::optional<Reciprocal>> known;
    SmallVector<Instruction *> replaced;
    for (Instruction &division : instructions(function)) {
        Value *integer = nullptr;
        const APFloat *divisor = nullptr;
        if (!match(&division, m_FDiv(m_CombineOr(m_SIToFP(m_Value(integer)), m_UIToFP(m_Value(integer))),
                                     m_APFloatAllowPoison(divisor))) ||
            !division.getType()->getScalarType()->isFloatTy() || !divisor->isNormal() ||
            integer->getType()->getScalarSizeInBits() > 64)
            continue;
        Value *dividend = division.getOperand(0);
        const ConstantRange narrow = get<Ranges>(function, analyses).of(integer);
        const ConstantRange range = isa<SIToFPInst>(dividend) ? narrow.signExtend(65) : narrow.zeroExtend(65);
        if (range.isEmptySet() || range.getMinSignedBits() > kMostBits)
            continue;
        const std::tuple key(divisor->convertToFloat(), range.getSignedMin().getSExtValue(),
                             range.getSignedMax().getSExtValue());
        if (!known.contains(key))
            known[key] = std::apply(findReciprocal, key);
        const std::optional<Reciprocal> reciprocal = known[key];
        if (!reciprocal || (reciprocal->low != 0 && !canFuse))
            continue;
        context.remark(division, DivisionByConstant);
        IRBuilder<> builder(&division);
        const auto constant = [&](float value) { return ConstantFP::get(division.getType(), value); };
        division.replaceAllUsesWith(reciprocal->low == 0
                                        ? builder.CreateFMul(dividend, constant(reciprocal->high))
                                        : builder.CreateFMA(dividend, constant(reciprocal->high),
                                                            builder.CreateFMul(dividend, constant(reciprocal->low))));
        replaced.push_back(&division);
    }
    for (Instruction *division : replaced)
        division->eraseFromParent();
    return !replaced.empty();
}

} // namespace weft::transform::arithmetic
