// The oracle's expressions, and the variables and memory that they name.
#include "tests/random/arithmetic.h"
#include "tests/random/expressions.h"
#include "tests/random/interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {
namespace {

constexpr Value kMaxIndex = 70'000;

} // namespace

Value Interpreter::known(const Expr &expr) {
    const Scalar value = evaluate(expr);
    require(value.certainty != Scalar::Open);
    return value.bits;
}

Scalar Interpreter::derive(const void *site, Value bits, Type type, llvm::ArrayRef<Scalar> inputs,
                           Scalar::Certainty atLeast) const {
    // A product may still be fused after a negation, a choice or anything else that the compiler sees through.
    Scalar result{bits, atLeast, callers};
    for (const Scalar &input : inputs)
        result.certainty = std::max(result.certainty, input.certainty);
    if (result.certainty == Scalar::Fixed || (result.certainty == Scalar::RoundedProduct && !isFloating(type)))
        return {bits};
    for (const Scalar &input : inputs)
        result.history = mix(mix(result.history + input.history) + input.bits);
    return result.through(site);
}

Scalar Interpreter::compute(const void *site, Op op, Type type, Scalar left, Scalar right) {
    const Value bits = require(apply(op, type, left.bits, right.bits));
    Scalar::Certainty certainty = Scalar::Fixed;
    if (op <= Op::Subtract && (left.certainty != Scalar::Fixed || right.certainty != Scalar::Fixed))
        certainty = Scalar::Open;
    else if (isRoundedProduct(op, type, left.bits, right.bits, bits))
        certainty = Scalar::RoundedProduct;
    if (!isFloating(type) && op >= Op::Divide && op <= Op::ShiftRight)
        require(right.certainty == Scalar::Fixed);
    const bool keepsType = op != Op::Reinterpret && (op < Op::Equal || op > Op::GreaterEqual);
    return derive(site, bits, keepsType ? type : Type::Bool, {left, right}, certainty);
}

Scalar Interpreter::choose(const Expr &expr, const Expr &ifTrue, const Expr &ifFalse) {
    const Scalar condition = evaluate(expr.operands[0]);
    if (condition.certainty == Scalar::Fixed && expr.width == 0)
        return evaluate(condition.bits ? ifTrue : ifFalse);
    // The program may evaluate either, or both.
    const Scalar first = evaluate(ifTrue);
    const Scalar second = evaluate(ifFalse);
    const Scalar chosen = condition.bits ? first : second;
    return condition.certainty == Scalar::Fixed ? chosen
                                                : derive(&expr, chosen.bits, expr.type, {condition, first, second});
}

Scalar Interpreter::access(unsigned buffer, std::int64_t offset, Type type, std::optional<Scalar> written) {
    const std::optional<Scalar> value = memories[buffer].access(offset, type, position, written);
    return require(value.has_value()) ? *value : Scalar();
}

Value Interpreter::locate(const Expr &place) {
    const Value index = known(place.operands[0]);
    const View &view = program.views[place.id];
    if (!require(index < kMaxIndex && index > (isUnsigned(place.operands[0].type) ? -1 : -kMaxIndex)))
        return 0;
    return index + view.shift + (view.hasRunTimeShift ? arguments.arguments[kSmall] : 0);
}

Scalar Interpreter::access(const Expr &place, std::optional<Scalar> written) {
    if (place.op == Op::Memory) {
        const View &view = program.views[place.id];
        const Buffer &buffer = program.buffers[view.buffer];
        const Value index = locate(place);
        return access(view.buffer, view.isBytes ? index : index * buffer.elementSize() + buffer.offsetOf(place.field),
                      place.type, written);
    }
    std::uint64_t index = place.operands.empty() ? place.field : known(place.operands[0]);
    if (place.width != 0)
        index = place.op == Op::Swizzle ? (place.value >> (2 * component)) & 3 : component;
    if (!require(index < slots[place.id].size()))
        return {};
    std::optional<Scalar> &slot = slots[place.id][index];
    if (written)
        slot = written;
    return require(slot.has_value()) ? *slot : Scalar();
}

Interpreter::Scalars Interpreter::elementsOf(unsigned variable) {
    Scalars elements;
    for (unsigned index = 0; index < slots[variable].size(); ++index)
        elements.push_back(access({.op = Op::Variable, .id = variable, .field = index}));
    return elements;
}

Interpreter::Scalars Interpreter::loadStruct(const Expr &place) {
    Scalars fields;
    if (!require(place.op == Op::Memory))
        return fields;
    const unsigned id = program.views[place.id].buffer;
    const Buffer &buffer = program.buffers[id];
    const Value start = locate(place) * buffer.elementSize();
    for (const auto [field, type] : llvm::enumerate(buffer.fields))
        fields.push_back(access(id, start + buffer.offsetOf(field), type, std::nullopt));
    return fields;
}

void Interpreter::storeStruct(const Expr &place, llvm::ArrayRef<Scalar> fields) {
    const unsigned id = program.views[place.id].buffer;
    const Buffer &buffer = program.buffers[id];
    const Value index = locate(place);
    for (const auto [field, type, value] : llvm::enumerate(buffer.fields, fields))
        access(id, index * buffer.elementSize() + buffer.offsetOf(field), type, value.through(&place));
    memories[id].spoilPadding(index);
}

Scalar Interpreter::call(const Expr &expr) {
    const Helper &helper = program.helpers[expr.id];
    llvm::SmallVector<Scalars, 12> values;
    for (const auto [parameter, argument] : llvm::zip_equal(helper.parameters, expr.operands))
        values.push_back(program.variables[parameter].shape <= Variable::Reference ? Scalars{evaluate(argument)}
                         : argument.op == Op::Variable                             ? elementsOf(argument.id)
                                                                                   : loadStruct(argument));
    for (const auto [parameter, value] : llvm::zip_equal(helper.parameters, values))
        llvm::copy(value, slots[parameter].begin());

    const llvm::SaveAndRestore inCall(callers, mix(callers + reinterpret_cast<std::uintptr_t>(&expr)));
    const Scalar result = execute(helper.body) == Flow::Return ? returned : evaluate(helper.result);
    // Nothing else names a variable while a helper has a reference to it, so copying it back is enough.
    for (const auto [parameter, argument] : llvm::zip_equal(helper.parameters, expr.operands))
        if (program.variables[parameter].isShared() && require(argument.op == Op::Variable))
            slots[argument.id] = slots[parameter];
    return result;
}

Scalar Interpreter::evaluate(const Expr &expr) {
    const auto operand = [&](unsigned index) { return evaluate(expr.operands[index]); };
    switch (expr.op) {
    case Op::Constant:
        return {expr.value};
    case Op::Lane:
        return {lane & 3};
    case Op::Variable:
    case Op::Swizzle:
    case Op::Memory:
        return access(expr).through(&expr);
    case Op::Call:
        return call(expr);
    case Op::Cast: {
        const Scalar value = operand(0);
        return derive(&expr, require(convert(value.bits, expr.operands[0].type, expr.type)), expr.type, value);
    }
    case Op::Select:
        return choose(expr, expr.operands[1], expr.operands[2]);
    case Op::LogicalAnd:
        return choose(expr, expr.operands[1], constant(0, Type::Bool));
    case Op::LogicalOr:
        return choose(expr, constant(1, Type::Bool), expr.operands[1]);
    case Op::Not: {
        const Scalar value = operand(0);
        return derive(&expr, !value.bits, Type::Bool, value);
    }
    case Op::Clamp: {
        const Scalar low = operand(1);
        const Scalar high = operand(2);
        require(compute(&expr, Op::LessEqual, expr.type, low, high).bits != 0);
        return compute(&expr, Op::Min, expr.type, compute(&expr, Op::Max, expr.type, operand(0), low), high);
    }
    default: {
        const Scalar left = operand(0);
        return compute(&expr, expr.op, expr.operands[0].type, left, expr.operands.size() > 1 ? operand(1) : Scalar());
    }
    }
}

} // namespace weft::random
