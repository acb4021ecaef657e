#include "tests/random/arithmetic.h"

#include <llvm/Support/ErrorHandling.h>

#include <cmath>

namespace weft::random {
namespace {

/// Wide enough for the exact result of any operation on integers.
using Exact = __int128;

Exact exact(Value value, Type type) {
    return isUnsigned(type) ? Exact(static_cast<std::uint64_t>(value)) : Exact(value);
}

Exact saturate(Exact value, Type type) {
    const Exact limit = Exact(1) << bitsOf(type);
    return std::clamp(value, isUnsigned(type) ? 0 : -limit, limit - 1);
}

/// An exact result as a value of its type. Only unsigned types may wrap.
std::optional<Value> fit(Exact result, Type type) {
    if (!isUnsigned(type) && saturate(result, type) != result)
        return std::nullopt;
    return wrap(static_cast<Value>(result), type);
}

/// The operations that only compare. `Min` and `Max` give their second operand unless the first is beyond it.
template <typename Number> Value compare(Op op, Number left, Number right, Value leftBits, Value rightBits) {
    switch (op) {
    case Op::Equal:
        return left == right;
    case Op::NotEqual:
        return left != right;
    case Op::Less:
        return left < right;
    case Op::LessEqual:
        return left <= right;
    case Op::Greater:
        return left > right;
    case Op::GreaterEqual:
        return left >= right;
    case Op::Min:
        return left < right ? leftBits : rightBits;
    case Op::Max:
        return left > right ? leftBits : rightBits;
    default:
        llvm_unreachable("not an operation on this type");
    }
}

std::optional<Value> applyToIntegers(Op op, Type type, Value leftBits, Value rightBits) {
    const Exact left = exact(leftBits, type);
    const Exact right = exact(rightBits, type);
    const unsigned width = bytesOf(type) * 8;
    const std::uint64_t pattern = leftBits & llvm::maskTrailingOnes<std::uint64_t>(width);
    const bool isShiftInRange = right >= 0 && right < width;
    switch (op) {
    case Op::Add:
        return fit(left + right, type);
    case Op::Subtract:
        return fit(left - right, type);
    case Op::Multiply:
        return fit(static_cast<Exact>(static_cast<unsigned __int128>(left) * right), type);
    case Op::Divide:
        return right != 0 ? fit(left / right, type) : std::nullopt;
    case Op::Remainder:
        return right != 0 && fit(left / right, type) ? fit(left % right, type) : std::nullopt;
    case Op::ShiftLeft:
        return isShiftInRange && left >= 0 ? fit(left << right, type) : std::nullopt;
    case Op::ShiftRight:
        return isShiftInRange ? fit(left >> right, type) : std::nullopt;
    case Op::And:
        return leftBits & rightBits;
    case Op::Or:
        return leftBits | rightBits;
    case Op::Xor:
        return leftBits ^ rightBits;
    case Op::Negate:
        return fit(-left, type);
    case Op::Complement:
        return wrap(~leftBits, type);
    case Op::Abs:
        return fit(left < 0 ? -left : left, type);
    case Op::PopulationCount:
        return std::popcount(pattern);
    case Op::LeadingZeros:
        return width - std::bit_width(pattern);
    case Op::TrailingZeros:
        return std::min<Value>(std::countr_zero(pattern), width);
    case Op::SaturatingAdd:
        return fit(saturate(left + right, type), type);
    case Op::SaturatingSubtract:
        return fit(saturate(left - right, type), type);
    case Op::Reinterpret:
        return leftBits;
    default:
        return compare(op, left, right, leftBits, rightBits);
    }
}

/// A double has more than twice the bits of a float, so rounding to one and then the other is the same as rounding
/// once.
std::optional<Value> applyToReals(Op op, Type type, Value leftBits, Value rightBits) {
    const double left = toReal(leftBits, type);
    const double right = toReal(rightBits, type);
    switch (op) {
    case Op::Add:
        return fromReal(left + right, type);
    case Op::Subtract:
        return fromReal(left - right, type);
    case Op::Multiply:
        return fromReal(left * right, type);
    case Op::Divide:
        return fromReal(left / right, type);
    case Op::Negate:
        return fromReal(-left, type);
    case Op::Abs:
        return fromReal(std::abs(left), type);
    case Op::Sqrt:
        return fromReal(std::sqrt(left), type);
    case Op::Floor:
        return fromReal(std::floor(left), type);
    case Op::Ceil:
        return fromReal(std::ceil(left), type);
    case Op::Round:
        return fromReal(std::nearbyint(left), type);
    case Op::Reinterpret:
        return std::isnan(left) ? std::nullopt : std::optional(leftBits);
    default:
        return compare(op, left, right, leftBits, rightBits);
    }
}

} // namespace

std::optional<Value> apply(Op op, Type type, Value left, Value right) {
    return isFloating(type) ? applyToReals(op, type, left, right) : applyToIntegers(op, type, left, right);
}

std::optional<Value> convert(Value value, Type from, Type to) {
    if (!isFloating(from)) {
        if (!isFloating(to))
            return wrap(value, to);
        const Exact whole = exact(value, from);
        return fromReal(to == Type::Float ? static_cast<float>(whole) : static_cast<double>(whole), to);
    }
    const double real = toReal(value, from);
    if (isFloating(to))
        return fromReal(real, to);
    const double limit = std::ldexp(1, static_cast<int>(bitsOf(to)));
    if (!(real < limit && real >= (isUnsigned(to) ? 0 : -limit)))
        return std::nullopt;
    return wrap(static_cast<Value>(static_cast<Exact>(real)), to);
}

bool isRoundedProduct(Op op, Type type, Value leftBits, Value rightBits, Value result) {
    if (!isFloating(type) || op > Op::Divide || isNan(result, type))
        return false;
    // This has room for the exact product of two doubles.
    const __float128 left = toReal(leftBits, type);
    const double right = toReal(rightBits, type);
    const double rounded = toReal(result, type);
    int exponent = 0;
    if (op == Op::Divide)
        return std::abs(std::frexp(right, &exponent)) == 0.5 && left / right != rounded;
    if (op == Op::Multiply)
        return left * right != rounded;
    return left == (op == Op::Add ? right : -right) && left * 2 != rounded;
}

} // namespace weft::random
