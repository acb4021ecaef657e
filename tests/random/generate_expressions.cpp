// Random expressions and addresses.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace weft::random {
namespace {

unsigned guessBits(Op op, const std::vector<Expr> &operands) {
    const Expr &last = operands.back();
    const unsigned first = operands.front().bits;
    const bool isPlainConstant = last.op == Op::Constant && last.value > 0;
    switch (op) {
    case Op::Add:
    case Op::Subtract:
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
        return first;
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

Expr plus(Expr left, Value right) {
    const Type type = left.type;
    if (right == 0)
        return left;
    return operation(right > 0 ? Op::Add : Op::Subtract, {std::move(left), constant(std::abs(right), type)});
}

Expr with(Op op, Expr left, Value right) {
    const Type type = left.type;
    return operation(op, {std::move(left), constant(right, type)});
}

} // namespace

Expr constant(Value value, Type type) {
    const std::uint64_t magnitude = value < 0 && !isUnsigned(type) ? ~value : value;
    return {.type = type, .value = value, .bits = static_cast<unsigned>(std::bit_width(magnitude))};
}

Expr operation(Op op, std::vector<Expr> operands) {
    const Type type = op >= Op::Equal && op <= Op::Not ? Type::Bool : operands.back().type;
    const unsigned bits = std::min(guessBits(op, operands), bitsOf(type));
    const bool isVarying = llvm::any_of(operands, [](const Expr &operand) { return operand.isVarying; });
    return {.op = op, .type = type, .operands = std::move(operands), .isVarying = isVarying, .bits = bits};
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

Type Generator::integerType() {
    return chance(35) ? Type::Int32 : static_cast<Type>(between(0, static_cast<int>(Type::UInt64)));
}

Type Generator::anyType() {
    return chance(18) ? pick({Type::Float, Type::Float, Type::Double}) : integerType();
}

Expr Generator::literal(Type type) {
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
    Expr result = read(variable);
    const int last = static_cast<int>(program.variables[variable].length) - 1;
    if (program.variables[variable].shape == Variable::Struct) {
        const std::vector<Type> &fields = program.buffers[program.variables[variable].buffer].fields;
        result.field = next() % fields.size();
        result.type = fields[result.field];
        result.bits = std::min(result.bits, bitsOf(result.type));
    } else if (last != 0) {
        result.operands = {chance(20) ? constant(between(0, last)) : smallInt(last)};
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
    return chance(40) ? load() : partOf(*pickVariable([](const Variable &each) { return each.type != Type::Bool; }));
}

Expr Generator::smallInt(int mask) {
    return with(Op::And, fit(leaf(), Type::Int32, 31), mask);
}

Expr Generator::uniformValue(Type type) {
    const auto isUniform = [](const Variable &variable) { return !variable.isVarying && variable.length == 1; };
    const Expr result = read(*pickVariable(isUniform));
    if (chance(60))
        return fit(result, type, bitsOf(type));
    return fit(with(pick({Op::Add, Op::Multiply, Op::Xor}), fit(result, Type::Int32, 16), between(1, 300)), type,
               bitsOf(type));
}

Expr Generator::fit(Expr expr, Type type, unsigned bits) {
    if (expr.type == Type::Bool)
        expr = operation(Op::Select, {expr, constant(1), constant(0)});
    if (isFloating(expr.type) && !isFloating(type))
        expr = cast(std::move(expr), Type::Int32);
    if (!isFloating(type))
        expr = cast(std::move(expr), type);
    if (expr.bits <= bits)
        return cast(std::move(expr), type);
    if (isFloating(expr.type))
        expr = cast(std::move(expr), Type::Int32);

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
    if (!isUnsigned(type)) {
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
    Expr dividend = value(type, depth - 1);
    switch (between(0, 4)) {
    case 0:
        return with(op, std::move(dividend), pick({2, 3, 4, 5, 7, 10, 16, 100, 127}));
    case 1:
    case 2:
        return operation(op, {std::move(dividend), cast(parameter(kDivisor), type)});
    case 3:
        return operation(op, {std::move(dividend), with(Op::Or, value(type, 0), 1)});
    default: {
        // The lanes that are off would divide by zero.
        const Expr divisor = value(type, 0);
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

Expr Generator::value(Type type, int depth) {
    if (depth <= 0 || chance(12))
        return fit(leaf(), type, bitsOf(type));
    const auto operand = [&] { return value(type, depth - 1); };
    const auto operandOrLiteral = [&] { return chance(35) ? literal(type) : operand(); };
    const int lastBit = static_cast<int>(bytesOf(type)) * 8 - 1;
    switch (between(0, isFloating(type) ? 7 : 15)) {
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
    default:
        return arithmetic(type, depth);
    }
}

Expr Generator::condition(int depth) {
    const std::optional<unsigned> flag = pickVariable([](const Variable &each) { return each.type == Type::Bool; });
    if (flag && chance(30))
        return read(*flag);
    const Op order = pick({Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual});
    const Op equality = pick({Op::Equal, Op::NotEqual});
    switch (between(depth > 0 ? 0 : 3, 11)) {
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
        return operation(order, {left, chance(50) ? constant(between(1, 100), left.type) : value(left.type, 0)});
    }
    }
}

std::optional<Expr> Generator::call(bool mayHaveEffects) {
    if (firstHelper == program.helpers.size())
        return std::nullopt;
    const unsigned id = between(static_cast<int>(firstHelper), static_cast<int>(program.helpers.size()) - 1);
    const Helper &helper = program.helpers[id];
    if ((helper.hasEffects && !mayHaveEffects) || !llvm::is_contained(scope.views, helper.view))
        return std::nullopt;

    Expr result{
        .op = Op::Call, .type = helper.result.type, .id = id, .isVarying = true, .bits = bitsOf(helper.result.type)};
    result.operands = {read(scope.x), hasRows ? read(scope.y) : constant(0)};
    for (const unsigned known : scope.parameters)
        result.operands.push_back(read(known));
    for (const unsigned parameter : llvm::drop_begin(helper.parameters, result.operands.size())) {
        const Variable &wanted = program.variables[parameter];
        if (wanted.shape != Variable::Reference) {
            result.operands.push_back(wanted.isVarying ? value(wanted.type, 0) : uniformValue(wanted.type));
            continue;
        }
        const std::optional<unsigned> target = pickVariable([&](const Variable &variable) {
            return variable.isAssignable && variable.shape <= Variable::Reference && variable.type == wanted.type;
        });
        if (!target)
            return std::nullopt;
        result.operands.push_back(read(*target));
    }
    return result;
}

Expr Generator::position() {
    if (!hasRows)
        return read(scope.x);
    return operation(Op::Add,
                     {operation(Op::Multiply, {plus(read(scope.y), rowShift), parameter(kLength)}), read(scope.x)});
}

Expr Generator::ownedIndex(const Ownership &ownership, int cell) {
    Expr index = position();
    switch (ownership.order) {
    case Ownership::Swapped:
        index = with(Op::Xor, index, 3);
        break;
    case Ownership::Transposed:
        if (hasRows)
            index = operation(Op::Add, {operation(Op::Multiply, {read(scope.x), parameter(kHeight)}), read(scope.y)});
        break;
    case Ownership::WrapsUnsigned:
    case Ownership::WrapsSigned:
        index = ownership.order == Ownership::WrapsSigned ? cast(plus(index, 122), Type::Int8)
                                                          : plus(cast(index, Type::UInt8), 251);
        if (ownership.stride != 1 || cell != 0 || ownership.offset.op != Op::Constant || ownership.offset.value != 0)
            index = cast(index, Type::Int32);
        break;
    case Ownership::Wide:
        index = cast(index, Type::Int64);
        break;
    case Ownership::Unsigned:
        index = cast(index, Type::UInt32);
        break;
    case Ownership::RunTimeStride:
        index = operation(Op::Multiply, {index, parameter(kHeight)});
        break;
    case Ownership::ByColumn:
        index = read(scope.x);
        break;
    case Ownership::Plain:
        break;
    }
    if (std::abs(ownership.stride) != 1)
        index = with(Op::Multiply, index, std::abs(ownership.stride));
    const Expr offset = ownership.offset.op == Op::Constant
                            ? constant(ownership.offset.value, index.type)
                            : cast(parameter(Parameter(ownership.offset.id)), index.type);
    if (ownership.stride < 0)
        index = operation(Op::Subtract, {offset, index});
    else if (offset.op != Op::Constant || offset.value != 0)
        index = operation(Op::Add, {index, offset});
    return plus(index, cell);
}

Expr Generator::freeIndex() {
    const Expr near = plus(position(), pick({0, 0, 0, 1, -1, 2, -3}));
    const Expr last = plus(parameter(kLength), -1);
    const Expr counter = scope.counters.empty() ? parameter(kSmall) : read(pick(scope.counters));
    switch (between(0, 19)) {
    case 0:
        return with(pick({Op::Divide, Op::Remainder}), near, pick({2, 2, 3, 4, 4, 8}));
    case 1:
        return chance(50) ? with(Op::ShiftRight, near, between(1, 2)) : with(Op::And, near, pick({1, 3, 7, 15, ~1}));
    case 2:
        return operation(Op::Clamp,
                         {plus(read(scope.x), between(-2, 2)), constant(0), operation(Op::Max, {last, constant(0)})});
    case 3:
        return operation(Op::Clamp, {operation(Op::Add, {read(scope.x), plus(counter, -1)}), constant(0), last});
    case 4:
        return chance(50) ? operation(Op::Min, {near, last}) : operation(Op::Max, {near, constant(0)});
    case 5:
        return operation(Op::Subtract, {last, near});
    case 6:
        return chance(50) ? smallInt(pick({3, 7, 15, 31, 63})) : fit(leaf(), pick({Type::UInt8, Type::Int8}), 8);
    case 7:
        return chance(50) ? counter : constant(between(0, 5));
    case 8:
        return operation(Op::Add, {near, counter});
    case 9:
        return operation(Op::Add, {operation(Op::Multiply, {counter, parameter(kLength)}), near});
    case 10:
        return operation(
            Op::Add,
            {operation(Op::Multiply, {near, chance(50) ? parameter(kHeight) : constant(between(2, 4))}), counter});
    case 11:
        // It wraps within a gang: to a small number, to a negative one, or past the end of 32 bits and back.
        if (chance(25))
            return operation(Op::Add, {with(Op::Add, cast(position(), Type::UInt32), 0xffff'fffb),
                                       cast(with(Op::Add, with(Op::And, parameter(kSmall), 3), 8), Type::UInt32)});
        return chance(10) ? cast(plus(near, -5), Type::UInt16)
                          : cast(plus(near, pick({120, 250})), pick({Type::Int8, Type::UInt8}));
    case 12:
        return operation(Op::Remainder, {near, parameter(chance(50) ? kHeight : kDivisor)});
    case 13:
    case 14:
    case 15:
        return plus(with(Op::Multiply, position(), pick({2, 2, 3, 3, 4, 4, 5, 8, -2})), between(0, 3));
    default:
        return chance(15) ? cast(near, Type::Int64) : near;
    }
}

Expr Generator::access(unsigned view, Expr index) {
    const Buffer &buffer = program.buffers[program.views[view].buffer];
    Expr result{.op = Op::Memory, .type = Type::UInt8, .id = view, .isVarying = index.isVarying, .bits = 8};
    result.operands = {std::move(index)};
    if (!program.views[view].isBytes) {
        result.field = next() % buffer.fields.size();
        result.type = buffer.fields[result.field];
        result.bits = std::min(buffer.bits, bitsOf(result.type));
    }
    return result;
}

Expr Generator::ownedPlace(unsigned view, std::optional<int> cell) {
    const Ownership &ownership = ownershipOf(view);
    const View &through = program.views[view];
    const int cells = std::abs(ownership.stride);
    const bool walksCells = !cell && cells > 1 && !scope.counters.empty() && chance(50);
    Expr index = ownedIndex(ownership, walksCells ? 0 : cell.value_or(between(0, cells - 1)));
    if (walksCells)
        index = operation(Op::Add, {index, cast(with(Op::Remainder, read(scope.counters.back()), cells), index.type)});
    if (through.isBytes) {
        const int size = static_cast<int>(program.buffers[through.buffer].elementSize());
        index = plus(with(Op::Multiply, cast(index, Type::Int32), size), between(0, size - 1));
    }
    return access(view, through.shift == 0 ? index : plus(cast(index, Type::Int32), -through.shift));
}

Expr Generator::load() {
    const unsigned view = pick(scope.views);
    if (hasOrderedRows && ownershipOf(view).isWritable && chance(30)) {
        // What another row has written, or has yet to.
        const llvm::SaveAndRestore rows(rowShift, pick({-1, -1, 1}));
        return ownedPlace(view);
    }
    // What is only read has a usual stride too, so that neighbouring loads form groups.
    return ownershipOf(view).isWritable || chance(35) ? ownedPlace(view) : access(view, freeIndex());
}

std::optional<unsigned> Generator::writableView() {
    std::vector<unsigned> found;
    llvm::copy_if(scope.views, std::back_inserter(found), [&](unsigned view) { return ownershipOf(view).isWritable; });
    return found.empty() || !scope.mayStore ? std::nullopt : std::optional(pick(found));
}

} // namespace weft::random
