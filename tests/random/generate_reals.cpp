// Random floating-point expressions.
#include "tests/random/generator.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace weft::random {

/// The compiler may fuse these. The loads among the terms bring their guards between a product and its sum.
Expr Generator::sumOfProducts(Type type, int depth) {
    const auto factor = [&] {
        if (chance(25))
            return chance(50) ? literal(type) : uniformValue(type);
        return chance(60) ? fit(load(), type, kAnyReal) : value(type, depth - 1);
    };
    const auto term = [&] { return chance(55) ? operation(Op::Multiply, {factor(), factor()}) : factor(); };
    Expr sum = term();
    for (int terms = pick({1, 1, 2}); terms > 0; --terms)
        sum = operation(pick({Op::Add, Op::Add, Op::Subtract}), {sum, term()});
    return sum;
}

/// A pixel or a sample, divided by a constant.
Expr Generator::scaledInteger(Type type) {
    const Type narrow = pick({Type::UInt8, Type::UInt8, Type::Int8, Type::UInt16, Type::Int16, Type::Int32});
    const Expr whole = fit(leaf(), narrow, narrow == Type::Int32 ? pick({2U, 10U, 16U, 17U}) : bitsOf(narrow));
    const Expr divisor =
        chance(25) ? literal(type) : constant(pick({255, 255, 127, -127, 1023, 32767, 65535, 3, -3, 5, 10, 100}), type);
    return operation(Op::Divide, {cast(whole, type), divisor});
}

Expr Generator::realValue(Type type, int depth) {
    if (chance(12))
        return chance(50) ? scaledInteger(type) : operation(Op::Add, {scaledInteger(type), value(type, 0)});
    if (chance(50))
        return sumOfProducts(type, depth);
    if (chance(30))
        return arithmetic(type, depth);
    const auto operand = [&] { return value(type, depth - 1); };
    const auto operandOrLiteral = [&] { return chance(35) ? literal(type) : operand(); };
    switch (between(0, 7)) {
    case 0:
    case 1:
        return operation(pick({Op::Min, Op::Max}), {operand(), operandOrLiteral()});
    case 2:
        return operation(pick({Op::Negate, Op::Abs}), {operand()});
    case 3:
        // A bound of zero would leave the sign of a zero open.
        return operation(Op::Clamp, {operand(), constant(pick({-9, -1, 1}), type), constant(pick({2, 255}), type)});
    case 4:
        return operation(Op::Divide, {operand(), operandOrLiteral()});
    case 5:
        return operation(Op::Sqrt, {operand()});
    case 6:
        return operation(pick({Op::Floor, Op::Ceil, Op::Round}), {operand()});
    default: {
        const llvm::SaveAndRestore scalar(scope.width, 0U);
        return reinterpret(value(type == Type::Float ? Type::UInt32 : Type::UInt64, depth - 1));
    }
    }
}

/// Converting a NaN or a number that is out of range is undefined, and the bits of a NaN are open.
Expr Generator::toInteger(Expr real) {
    const Type from = real.type;
    if (real.bits <= 30)
        return cast(std::move(real), Type::Int32);
    // max() gives its second argument in place of a NaN.
    if (real.width == 0 && chance(50))
        return reinterpret(with(Op::Max, std::move(real), -1'000'000));
    const Type to = integerType();
    // Seven eighths of the range, which needs no rounding and passes the largest signed value if `to` is unsigned.
    const double limit = std::ldexp(7, static_cast<int>(bitsOf(to)) - 3);
    const auto bound = [&](double value) {
        return Expr{.type = from, .value = fromReal(value, from), .bits = bitsOf(to)};
    };
    return cast(operation(Op::Clamp, {std::move(real), bound(isUnsigned(to) ? 0 : -limit), bound(limit)}), to);
}

} // namespace weft::random
