// Random expressions: leaves, integer arithmetic and conditions.
#include "tests/random/generator.h"
#include "tests/random/samples.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Type Generator::integerType() {
    if (!isFloating(theme.favourite) && chance(theme.favouritePercent))
        return theme.favourite;
    return chance(35) ? Type::Int32 : static_cast<Type>(between(0, static_cast<int>(Type::UInt64)));
}

Type Generator::anyType() {
    if (isFloating(theme.favourite) && chance(theme.favouritePercent))
        return theme.favourite;
    return !program.isIntegerOnly && chance(18) ? pick({Type::Float, Type::Float, Type::Double}) : integerType();
}

Expr Generator::literal(Type type) {
    if (isFloating(type) && theme.floatBits == kAnyReal && chance(60))
        return {.type = type, .value = sample(next(), type, kAnyReal), .bits = kAnyReal};
    if (isFloating(type))
        return constant(between(-9, 9), type);
    if (chance(70))
        return constant(between(isUnsigned(type) ? 0 : -3, 9), type);
    const Value edge = static_cast<Value>((1ULL << pick({7U, 8U, 15U, 16U, 31U, 32U, 63U})) - between(0, 1));
    return constant(wrap(chance(60) ? edge : static_cast<Value>(next()), type), type);
}

Expr Generator::read(unsigned variable) {
    const Variable &read = program.variables[variable];
    return {.op = Op::Variable, .type = read.type, .id = variable, .isVarying = read.isVarying, .bits = read.bits};
}

Expr Generator::partOf(unsigned variable) {
    const llvm::SaveAndRestore scalar(scope.width, 0U);
    Expr result = read(variable);
    const int last = static_cast<int>(program.variables[variable].length) - 1;
    if (program.variables[variable].shape == Variable::Struct) {
        const std::vector<Type> &fields = program.buffers[program.variables[variable].buffer].fields;
        result.field = next() % fields.size();
        result.type = fields[result.field];
        result.bits = std::min(result.bits, bitsOf(result.type));
    } else if (last != 0) {
        if (chance(program.variables[variable].shape == Variable::Vector ? 80 : 20))
            result.operands = {constant(between(0, last))};
        else
            result.operands = {llvm::isMask_32(last) ? smallInt(last) : with(Op::Remainder, smallInt(15), last + 1)};
        result.isVarying |= result.operands[0].isVarying;
    }
    return result;
}

std::optional<unsigned> Generator::pickVariable(llvm::function_ref<bool(const Variable &)> suits) {
    std::vector<unsigned> found;
    llvm::copy_if(scope.variables, std::back_inserter(found),
                  [&](unsigned id) { return suits(program.variables[id]); });
    if (found.empty())
        return std::nullopt;
    // The latest are the likeliest, so that most values are used.
    return found[std::max(next() % found.size(), next() % found.size())];
}

Expr Generator::leaf() {
    if (scope.width != 0 && chance(75))
        return wholeVector();
    if (!scope.inputs.empty() && chance(50))
        return read(pick(scope.inputs));
    // Parameters and counters take few values, so data is the likelier.
    const std::optional<unsigned> local =
        pickVariable([](const Variable &each) { return each.isAssignable && each.type != Type::Bool; });
    if (local && chance(30))
        return partOf(*local);
    return chance(60) ? load() : partOf(*pickVariable([](const Variable &each) { return each.type != Type::Bool; }));
}

Expr Generator::smallInt(int mask) {
    return with(Op::And, fit(leaf(), Type::Int32, 31), mask);
}

Expr Generator::uniformValue(Type type) {
    const auto isUniform = [](const Variable &variable) {
        return !variable.isVarying && variable.shape == Variable::Scalar;
    };
    const Expr result = read(*pickVariable(isUniform));
    if (chance(60))
        return fit(result, type, bitsOf(type));
    return fit(with(pick({Op::Add, Op::Multiply, Op::Xor}), fit(result, Type::Int32, 16), between(1, 300)), type,
               bitsOf(type));
}

Expr Generator::fit(Expr expr, Type type, unsigned bits) {
    if (expr.type == Type::Bool)
        expr = operation(Op::Select, {expr, constant(1), constant(0)});
    if (isFloating(expr.type) && (!isFloating(type) || expr.bits > bits))
        expr = toInteger(std::move(expr));
    if (!isFloating(type))
        expr = cast(std::move(expr), type);
    if (expr.bits <= bits)
        return cast(std::move(expr), type);

    const Value limit = static_cast<Value>((1ULL << bits) - 1);
    const int way = between(0, 9);
    if (way < 3 && bits >= 8)
        expr = cast(std::move(expr), bits >= 16 ? pick({Type::Int16, Type::UInt16}) : pick({Type::Int8, Type::UInt8}));
    else if (way < 5)
        expr = with(Op::ShiftRight, expr, expr.bits - bits);
    else
        expr = with(way == 5 ? Op::Remainder : Op::And, std::move(expr), limit);
    return cast(std::move(expr), type);
}

Expr Generator::arithmetic(Type type, int depth) {
    const Op op = pick({Op::Add, Op::Add, Op::Subtract, Op::Multiply});
    Expr left = value(type, depth - 1);
    Expr right = chance(30) ? literal(type) : value(type, depth - 1);
    if (!isUnsigned(type) && !isFloating(type)) {
        const unsigned room = bitsOf(type) - 1;
        if (right.op == Op::Constant && right.bits > room / 2)
            right = constant(between(2, 5), type);
        right = fit(std::move(right), type, op == Op::Multiply ? room / 2 : room - 1);
        left = fit(std::move(left), type, op == Op::Multiply ? room - right.bits : room - 1);
    }
    return operation(op, {std::move(left), std::move(right)});
}

Expr Generator::division(Type type, int depth) {
    const Op op = pick({Op::Divide, Op::Remainder});
    // Operands that fit a floating-point significand invite a floating-point division.
    const auto operand = [&](int depth) {
        return fit(value(type, depth), type, std::min(pick({8U, 16U, 23U, 24U, 32U, 52U, 64U, 64U}), bitsOf(type)));
    };
    Expr dividend = operand(depth - 1);
    // A choice between short vectors evaluates both, so it cannot guard a divisor.
    switch (between(0, scope.width == 0 ? 4 : 3)) {
    case 0:
        return with(op, std::move(dividend), pick({2, 3, 4, 5, 7, 10, 16, 100, 127}));
    case 1:
    case 2:
        return operation(op, {std::move(dividend), cast(parameter(kDivisor), type)});
    case 3:
        return operation(op, {std::move(dividend), with(Op::Or, operand(0), 1)});
    default: {
        // The lanes that are off would divide by zero.
        const Expr divisor = operand(0);
        return operation(Op::Select,
                         {with(Op::Greater, divisor, 0), operation(op, {dividend, divisor}), literal(type)});
    }
    }
}

/// The arithmetic of filters: narrow values are widened, weighted, added and narrowed again.
Expr Generator::weightedSum() {
    const Type narrow = pick({Type::UInt8, Type::UInt8, Type::Int8, Type::Int16, Type::UInt16});
    const auto sample = [&] { return cast(fit(load(), narrow, bitsOf(narrow)), Type::Int32); };
    const auto term = [&] {
        if (chance(30))
            return sample();
        return operation(Op::Multiply, {sample(), chance(30) ? cast(fit(load(), Type::Int8, 7), Type::Int32)
                                                             : constant(between(-40, 200))});
    };
    Expr sum = term();
    for (int terms = between(1, 2); terms > 0; --terms)
        sum = operation(pick({Op::Add, Op::Add, Op::Subtract}), {sum, term()});
    sum = plus(sum, pick({0, 0, 1, 128}));
    if (chance(60))
        sum = chance(70) ? with(Op::ShiftRight, sum, pick({1, 2, 8})) : with(Op::Divide, sum, pick({3, 9, 255}));
    if (chance(40))
        sum = chance(50) ? operation(Op::Clamp, {sum, constant(0), constant(255)})
                         : operation(Op::Clamp, {sum, constant(-32768), constant(32767)});
    return sum;
}

Expr Generator::bitwise(const std::vector<Expr> &inputs, int steps) {
    const Type type = inputs[0].type;
    // Each input comes in turn, since one that meets itself only folds away.
    size_t used = next() % inputs.size();
    const auto input = [&] {
        const Expr &chosen = inputs[used++ % inputs.size()];
        return chance(12) ? operation(Op::Complement, {chosen}) : chosen;
    };
    const auto pattern = [&] { return constant(wrap(static_cast<Value>(next()), type), type); };
    Expr result = input();
    for (; steps > 0; --steps) {
        std::vector<Expr> pair = {result, chance(15) ? pattern() : input()};
        if (chance(50))
            std::swap(pair[0], pair[1]);
        if (chance(55)) {
            result = operation(pick({Op::And, Op::Or, Op::Xor}), pair);
            continue;
        }
        // Some bits from one, and the rest from the other.
        const Expr chosen = chance(70) ? pattern() : input();
        result = operation(Op::Or, {operation(Op::And, {pair[0], chosen}),
                                    operation(Op::And, {pair[1], operation(Op::Complement, {chosen})})});
    }
    return result;
}

Expr Generator::integerFunction(Type type, int depth) {
    const llvm::SaveAndRestore scalar(scope.width, 0U);
    const Expr operand = value(type, depth - 1);
    const int bits = static_cast<int>(bytesOf(type)) * 8;
    if (isUnsigned(type) && chance(30)) {
        const int rotation = between(1, bits - 1);
        return operation(Op::Or,
                         {with(Op::ShiftLeft, operand, rotation), with(Op::ShiftRight, operand, bits - rotation)});
    }
    if (bits >= 32 && chance(60))
        return operation(pick({Op::PopulationCount, Op::LeadingZeros, Op::TrailingZeros}), {operand});
    return operation(pick({Op::SaturatingAdd, Op::SaturatingSubtract}), {operand, value(type, 0)});
}

Expr Generator::value(Type type, int depth) {
    if (depth <= 0 || chance(12))
        return fit(leaf(), type, bitsOf(type));
    if (isFloating(type) && chance(70))
        return realValue(type, depth);
    if (!isFloating(type) && chance(theme.bitwisePercent))
        return bitwise({value(type, depth - 1), value(type, 0), value(type, 0)}, between(1, 2));
    const auto operand = [&] { return value(type, depth - 1); };
    const auto operandOrLiteral = [&] { return chance(35) ? literal(type) : operand(); };
    const int lastBit = static_cast<int>(bytesOf(type)) * 8 - 1;
    switch (between(0, isFloating(type) ? 2 : 16)) {
    case 0:
        return operation(Op::Select, {condition(depth - 1), operand(), operandOrLiteral()});
    case 1:
        return fit(value(anyType(), depth - 1), type, bitsOf(type));
    case 2:
        return fit(call(/*mayHaveEffects=*/false).value_or(load()), type, bitsOf(type));
    case 3:
        return fit(weightedSum(), type, bitsOf(type));
    case 8:
    case 9:
        return operation(pick({Op::And, Op::Or, Op::Xor, Op::Xor}), {operand(), operandOrLiteral()});
    case 10:
    case 11:
        return operation(isUnsigned(type) && chance(50) ? Op::ShiftLeft : Op::ShiftRight,
                         {operand(), chance(65) ? constant(between(1, lastBit), type) : cast(smallInt(lastBit), type)});
    case 12:
    case 13:
        return division(type, depth);
    case 14:
        return operation(pick({Op::Min, Op::Max}), {operand(), operandOrLiteral()});
    case 15:
        if (isUnsigned(type))
            return operation(Op::Complement, {operand()});
        return operation(pick({Op::Negate, Op::Abs, Op::Complement}), {fit(operand(), type, bitsOf(type) - 1)});
    case 16:
        return integerFunction(type, depth);
    default:
        return arithmetic(type, depth);
    }
}

Expr Generator::condition(int depth) {
    if (scope.width != 0) {
        const Expr left = leaf();
        return operation(pick({Op::Less, Op::GreaterEqual, Op::NotEqual}), {left, value(left.type, 0)});
    }
    // Data differs from lane to lane, so such a test is seldom the same for a whole gang.
    if (chance(25)) {
        const Expr datum = load();
        return isUnsigned(datum.type) ? with(Op::NotEqual, with(Op::And, datum, pick({1, 2, 4})), 0)
                                      : with(pick({Op::Less, Op::Greater}), datum, 0);
    }
    if (scope.hasFixedLanes && chance(6))
        return with(pick({Op::Equal, Op::NotEqual, Op::Less}), {.op = Op::Lane, .isVarying = true, .bits = 2},
                    between(0, 3));
    const std::optional<unsigned> flag = pickVariable([](const Variable &each) { return each.type == Type::Bool; });
    if (flag && chance(30))
        return read(*flag);
    const Op order = pick({Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual});
    const Op equality = pick({Op::Equal, Op::NotEqual});
    switch (between(depth > 0 ? 0 : 3, 13)) {
    case 0:
    case 1:
        return operation(pick({Op::LogicalAnd, Op::LogicalOr}), {condition(depth - 1), condition(depth - 1)});
    case 2:
        return operation(Op::Not, {condition(depth - 1)});
    case 3:
        return with(order, uniformValue(Type::Int32), between(0, 4));
    case 4:
    case 5:
        // An edge of the range.
        return operation(chance(75) ? order : equality,
                         {plus(read(scope.x), pick({0, 0, 0, 1, -1, 3})),
                          chance(50) ? constant(pick({0, 0, 1, 5, 17})) : plus(parameter(kLength), -between(0, 3))});
    case 6:
        return with(equality, with(pick({Op::And, Op::Remainder}), read(scope.x), between(2, 7)), 0);
    case 7:
    case 8:
        return with(equality, smallInt(pick({1, 3, 7})), between(0, 1));
    default: {
        const Expr left = chance(50) ? leaf() : value(anyType(), depth);
        return operation(
            chance(85) ? order : equality,
            {left, chance(50) ? constant(chance(50) ? 0 : between(1, 100), left.type) : value(left.type, 0)});
    }
    }
}

} // namespace weft::random
