// Arithmetic at compile time. Where the language leaves a result open, it gives what x86 would.
#include "frontend/check/arithmetic.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/SmallString.h>

namespace weft::checking {

namespace {

using llvm::APFloat;
using llvm::APInt;

constexpr llvm::RoundingMode kNearest = llvm::RoundingMode::NearestTiesToEven;

unsigned widthOf(Scalar scalar) {
    return scalar == Scalar::Bool ? 1 : 8 * bytesOf(scalar);
}

std::uint64_t truncate(std::uint64_t bits, Scalar scalar) {
    return bits & llvm::maskTrailingOnes<std::uint64_t>(widthOf(scalar));
}

const llvm::fltSemantics &semanticsOf(Scalar scalar) {
    switch (scalar) {
    case Scalar::Float16:
        return APFloat::IEEEhalf();
    case Scalar::BFloat16:
        return APFloat::BFloat();
    case Scalar::Float:
        return APFloat::IEEEsingle();
    default:
        return APFloat::IEEEdouble();
    }
}

APFloat floatOf(std::uint64_t bits, Scalar scalar) {
    return {semanticsOf(scalar), APInt(widthOf(scalar), bits)};
}

std::uint64_t bitsOf(const APFloat &value) {
    return value.bitcastToAPInt().getZExtValue();
}

std::uint64_t roundTo(APFloat value, Scalar scalar) {
    bool losesPrecision = false;
    value.convert(semanticsOf(scalar), kNearest, &losesPrecision);
    return bitsOf(value);
}

/// A value out of range gives the least integer of the register that the conversion would use.
std::uint64_t floatToInteger(const APFloat &value, Scalar to) {
    unsigned width = to == Scalar::UInt32 || bytesOf(to) == 8 ? 64 : 32;
    llvm::APSInt result(width, to == Scalar::UInt64 && !value.isNegative());
    bool isExact = false;
    if (value.convertToInteger(result, llvm::RoundingMode::TowardZero, &isExact) == APFloat::opInvalidOp)
        result = APInt::getSignedMinValue(width);
    return truncate(result.getZExtValue(), to);
}

template <typename T> bool compare(BinaryOp op, const T &left, const T &right) {
    switch (op) {
    case BinaryOp::Equal:
        return left == right;
    case BinaryOp::NotEqual:
        return left != right;
    case BinaryOp::Less:
        return left < right;
    case BinaryOp::LessEqual:
        return left <= right;
    case BinaryOp::Greater:
        return left > right;
    default:
        return left >= right;
    }
}

std::uint64_t computeFloating(BinaryOp op, const APFloat &left, const APFloat &right) {
    switch (op) {
    case BinaryOp::Add:
        return bitsOf(left + right);
    case BinaryOp::Subtract:
        return bitsOf(left - right);
    case BinaryOp::Multiply:
        return bitsOf(left * right);
    case BinaryOp::Divide:
        return bitsOf(left / right);
    default:
        return compare(op, left, right);
    }
}

APInt computeInteger(BinaryOp op, bool isSigned, const APInt &left, const APInt &right) {
    switch (op) {
    case BinaryOp::Add:
        return left + right;
    case BinaryOp::Subtract:
        return left - right;
    case BinaryOp::Multiply:
        return left * right;
    case BinaryOp::Divide:
        return isSigned ? left.sdiv(right) : left.udiv(right);
    case BinaryOp::Remainder:
        return isSigned ? left.srem(right) : left.urem(right);
    case BinaryOp::ShiftLeft:
        return left.shl(right);
    case BinaryOp::ShiftRight:
        return isSigned ? left.ashr(right) : left.lshr(right);
    case BinaryOp::And:
        return left & right;
    case BinaryOp::Or:
        return left | right;
    case BinaryOp::Xor:
        return left ^ right;
    default:
        return {1, compare(op, llvm::APSInt(left, !isSigned), llvm::APSInt(right, !isSigned))};
    }
}

} // namespace

std::int64_t integerOf(std::uint64_t bits, Scalar scalar) {
    return isSignedInteger(scalar) ? llvm::SignExtend64(bits, widthOf(scalar)) : static_cast<std::int64_t>(bits);
}

std::uint64_t bitsOf(double value, Scalar scalar) {
    return roundTo(APFloat(value), scalar);
}

std::uint64_t convertBits(std::uint64_t bits, Scalar from, Scalar to) {
    if (from == to)
        return bits;
    if (isFloating(from)) {
        APFloat value = floatOf(bits, from);
        if (to == Scalar::Bool)
            return !value.isZero();
        return isFloating(to) ? roundTo(value, to) : floatToInteger(value, to);
    }
    if (to == Scalar::Bool)
        return bits != 0;
    if (!isFloating(to))
        return truncate(integerOf(bits, from), to);
    APFloat result(semanticsOf(to));
    result.convertFromAPInt(APInt(widthOf(from), bits), isSignedInteger(from), kNearest);
    return bitsOf(result);
}

std::optional<std::uint64_t> commonValue(const Expr *expr) {
    const auto *constant = llvm::dyn_cast<Constant>(expr);
    return constant && constant->lanes.size() == 1 ? std::optional(constant->lanes.front()) : std::nullopt;
}

bool fitsIn(const Constant &constant, Scalar scalar) {
    Scalar own = constant.type->scalar;
    return std::ranges::all_of(constant.lanes, [&](std::uint64_t bits) {
        return convertBits(convertBits(bits, own, scalar), scalar, own) == bits;
    });
}

std::uint64_t computeUnary(UnaryOp op, Scalar scalar, std::uint64_t operand) {
    if (op != UnaryOp::Negate)
        return truncate(~operand, scalar);
    return isFloating(scalar) ? bitsOf(-floatOf(operand, scalar)) : truncate(0 - operand, scalar);
}

std::optional<std::uint64_t> computeBinary(BinaryOp op, Scalar scalar, std::uint64_t left, std::uint64_t right) {
    if (isFloating(scalar))
        return computeFloating(op, floatOf(left, scalar), floatOf(right, scalar));
    if (right == 0 && (op == BinaryOp::Divide || op == BinaryOp::Remainder))
        return std::nullopt;
    unsigned width = widthOf(scalar);
    return computeInteger(op, isSignedInteger(scalar), APInt(width, left), APInt(width, right)).getZExtValue();
}

bool overflows(BinaryOp op, Scalar scalar, std::uint64_t left, std::uint64_t right) {
    if (!isSignedInteger(scalar))
        return false;
    const APInt a(widthOf(scalar), left);
    const APInt b(widthOf(scalar), right);
    bool result = false;
    if (op == BinaryOp::Add)
        std::ignore = a.sadd_ov(b, result);
    else if (op == BinaryOp::Subtract)
        std::ignore = a.ssub_ov(b, result);
    else if (op == BinaryOp::Multiply)
        std::ignore = a.smul_ov(b, result);
    else if (op == BinaryOp::Divide || op == BinaryOp::Remainder)
        result = a.isMinSignedValue() && b.isAllOnes();
    return result;
}

bool isConversionDefined(std::uint64_t bits, Scalar from, Scalar to) {
    if (!isFloating(from) || isFloating(to) || to == Scalar::Bool)
        return true;
    const Scalar through = bytesOf(to) < 4 ? Scalar::Int32 : to;
    llvm::APSInt result(widthOf(through), !isSignedInteger(through));
    bool isExact = false;
    return floatOf(bits, from).convertToInteger(result, llvm::RoundingMode::TowardZero, &isExact) !=
           APFloat::opInvalidOp;
}

std::string spellNumber(std::uint64_t bits, Scalar scalar) {
    if (scalar == Scalar::Bool)
        return bits ? "true" : "false";
    if (!isFloating(scalar))
        return isSignedInteger(scalar) ? std::to_string(integerOf(bits, scalar)) : std::to_string(bits);
    llvm::SmallString<24> text;
    floatOf(bits, scalar).toString(text);
    return text.str().str();
}

} // namespace weft::checking
