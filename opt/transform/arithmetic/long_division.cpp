#include "opt/transform/arithmetic/long_division.h"

namespace weft::transform::arithmetic {

using namespace llvm;

namespace {

constexpr unsigned kDoubleDigits = 52;
constexpr unsigned kDoubleBias = 1023;

Value *lowHalf(IRBuilderBase &builder, Value *value) {
    return builder.CreateAnd(value, UINT32_MAX);
}

/// The product of the low halves, which is one instruction.
Value *multiplyHalves(IRBuilderBase &builder, Value *left, Value *right) {
    return builder.CreateMul(lowHalf(builder, left), lowHalf(builder, right));
}

/// The position of the highest bit of `value`, which is not 0 and has `bits` bits.
Value *emitLog(IRBuilderBase &builder, Value *value, unsigned bits, const Target &target) {
    Type *type = value->getType();
    const auto constant = [&](std::uint64_t number) { return ConstantInt::get(type, number); };
    if (target.has("avx512cd"))
        return builder.CreateXor(builder.CreateBinaryIntrinsic(Intrinsic::ctlz, value, builder.getFalse()), 63);
    // It is the exponent of a double that holds the number, or its upper bits, exactly.
    Value *offset = constant(-std::uint64_t{kDoubleBias});
    if (bits > kDoubleDigits) {
        constexpr unsigned kDropped = 64 - kDoubleDigits;
        Value *dropped = builder.CreateSelect(builder.CreateIsNull(builder.CreateLShr(value, kDoubleDigits)),
                                              constant(0), constant(kDropped));
        value = builder.CreateLShr(value, dropped);
        offset = builder.CreateAdd(dropped, offset);
    }
    Type *doubles = type->getWithNewType(builder.getDoubleTy());
    Value *shifter = ConstantFP::get(doubles, static_cast<double>(std::uint64_t{1} << kDoubleDigits));
    Value *shifted = builder.CreateBitCast(builder.CreateOr(value, builder.CreateBitCast(shifter, type)), doubles);
    Value *exact = builder.CreateBitCast(builder.CreateFSub(shifted, shifter), type);
    return builder.CreateAdd(builder.CreateLShr(exact, kDoubleDigits), offset);
}

/// Just under `2^63 / (top + 1)`, for a `top` of exactly 32 bits.
Value *emitReciprocal(IRBuilderBase &builder, Value *top) {
    // The line 2.914 - 2 x is within 8.6% of 1 / x. Each step of Newton's method squares that, and never overshoots.
    constexpr auto kIntercept = static_cast<std::uint64_t>(2.91421356 * (1U << 31));
    Value *guess = builder.CreateSub(ConstantInt::get(top->getType(), kIntercept), top);
    for (unsigned steps = 3; steps > 0; --steps) {
        Value *factor = builder.CreateLShr(builder.CreateNot(multiplyHalves(builder, top, guess)), 32);
        guess = builder.CreateLShr(multiplyHalves(builder, guess, factor), 31);
    }
    return builder.CreateSub(guess, ConstantInt::get(top->getType(), 2));
}

} // namespace

LongDivisor::LongDivisor(IRBuilderBase &builder, Value *value, unsigned bits, const Target &target) {
    Type *type = value->getType();
    divisor = builder.CreateAnd(value, maskTrailingOnes<std::uint64_t>(bits));
    log = emitLog(builder, builder.CreateOr(divisor, 1), bits, target);
    Value *normalised = builder.CreateShl(divisor, builder.CreateSub(ConstantInt::get(type, 63), log));
    reciprocal = emitReciprocal(builder, builder.CreateLShr(normalised, 32));
}

/// Each step takes 32 bits of what is left, and never finds too much. Where it misses higher bits, the divisor is so
/// large that the quotient already lacks at most 1.
Divided LongDivisor::divide(IRBuilderBase &builder, Value *dividend, unsigned dividendBits) const {
    Value *rest = dividend;
    Value *quotient = Constant::getNullValue(dividend->getType());
    // What is left after these exceeds the divisor by less than 2^37, 2^12 and 1 part in 2^27.
    for (const unsigned lowest : {32, 6, 0}) {
        if (lowest == 32 && dividendBits <= 38)
            continue;
        Value *product = multiplyHalves(builder, builder.CreateLShr(rest, lowest), reciprocal);
        Value *part = builder.CreateLShr(builder.CreateLShr(product, 32 - lowest), log);
        quotient = builder.CreateAdd(part, quotient);
        // The last part is 0 unless the divisor fits 32 bits.
        rest = builder.CreateSub(rest, lowest == 0 ? multiplyHalves(builder, part, divisor)
                                                   : builder.CreateMul(part, divisor));
    }
    Value *lacksOne = builder.CreateICmpUGE(rest, divisor);
    return {builder.CreateAdd(quotient, builder.CreateZExt(lacksOne, rest->getType())),
            builder.CreateSelect(lacksOne, builder.CreateSub(rest, divisor), rest)};
}

} // namespace weft::transform::arithmetic
