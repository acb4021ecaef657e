#include "tests/random/expressions.h"

namespace weft::random {
namespace {

unsigned guessBits(Op op, const std::vector<Expr> &operands) {
    const Expr &last = operands.back();
    const unsigned first = operands.front().bits;
    const bool isPlainConstant = last.op == Op::Constant && last.value > 0;
    switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::SaturatingAdd:
    case Op::SaturatingSubtract:
        return isUnsigned(last.type) && op == Op::Subtract ? 64 : std::max(first, last.bits) + 1;
    case Op::Multiply:
        return first + last.bits;
    case Op::ShiftLeft:
        return isPlainConstant ? first + last.value : 64;
    case Op::ShiftRight:
        return isPlainConstant ? std::max<Value>(first - last.value, 1) : first;
    case Op::And:
        return isPlainConstant ? last.bits : std::max(first, last.bits);
    case Op::Divide:
    case Op::Sqrt:
        return isFloating(last.type) ? kAnyReal : first;
    case Op::PopulationCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros:
        return 7;
    case Op::Remainder:
        return last.bits;
    case Op::Negate:
    case Op::Complement:
        return isUnsigned(last.type) ? 64 : first;
    case Op::Select:
    case Op::Clamp:
        return std::max(operands[1].bits, last.bits);
    default:
        return std::max(first, last.bits);
    }
}

} // namespace

Expr constant(Value value, Type type) {
    const std::uint64_t magnitude = value < 0 && !isUnsigned(type) ? ~value : value;
    return {.type = type, .value = fromWhole(value, type), .bits = static_cast<unsigned>(std::bit_width(magnitude))};
}

Expr operation(Op op, std::vector<Expr> operands) {
    Expr result{.op = op, .type = op >= Op::Equal && op <= Op::Not ? Type::Bool : operands.back().type};
    result.bits = std::min(guessBits(op, operands), bitsOf(result.type));
    for (const Expr &operand : operands) {
        result.isVarying |= operand.isVarying;
        result.width = std::max(result.width, operand.width);
    }
    result.operands = std::move(operands);
    return result;
}

Expr cast(Expr operand, Type type) {
    if (operand.type == type)
        return operand;
    const bool mayWrap = isUnsigned(type) && !isUnsigned(operand.type);
    Expr result = operation(Op::Cast, {std::move(operand)});
    result.type = type;
    result.bits = mayWrap ? bitsOf(type) : std::min(result.bits, bitsOf(type));
    return result;
}

Expr reinterpret(Expr operand) {
    Expr result = operation(Op::Reinterpret, {std::move(operand)});
    if (bytesOf(result.type) == 4)
        result.type = isFloating(result.type) ? Type::UInt32 : Type::Float;
    else
        result.type = isFloating(result.type) ? Type::UInt64 : Type::Double;
    result.bits = bitsOf(result.type);
    return result;
}

Expr with(Op op, Expr left, Value right) {
    const Type type = left.type;
    return operation(op, {std::move(left), constant(right, type)});
}

Expr plus(Expr left, Value right) {
    const Type type = left.type;
    if (right == 0)
        return left;
    return operation(right > 0 ? Op::Add : Op::Subtract, {std::move(left), constant(std::abs(right), type)});
}

} // namespace weft::random
